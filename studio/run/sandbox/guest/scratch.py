"""Measures and empties a folder that untrusted code has written in."""

import os


def overfull(folder: str, most_bytes: int, most_files: int) -> bool:
    size, count, pending = 0, 0, [folder]
    while pending and size <= most_bytes and count <= most_files:
        try:
            for entry in list(os.scandir(pending.pop())):
                size, count = size + entry.stat(follow_symlinks=False).st_size, count + 1
                if entry.is_dir(follow_symlinks=False):
                    pending.append(entry.path)
        except (FileNotFoundError, NotADirectoryError):
            continue
        except OSError:
            return True  # too deep, or closed to us: it could hold anything
    return size > most_bytes or count > most_files


def empty(folder: str) -> None:
    """Takes any depth and any permissions, which `shutil.rmtree` does not: subfolders are moved up, not entered."""
    while entries := list(os.scandir(folder)):
        for entry in entries:
            if not entry.is_dir(follow_symlinks=False):
                os.unlink(entry)
                continue
            os.chmod(entry, 0o700)
            for inner in list(os.scandir(entry)):
                if inner.is_dir(follow_symlinks=False):
                    os.chmod(inner, 0o700)
                    os.rename(inner, os.path.join(folder, os.urandom(8).hex()))
                else:
                    os.unlink(inner)
            os.rmdir(entry)


def remove(folder: str) -> None:
    empty(folder)
    os.rmdir(folder)
