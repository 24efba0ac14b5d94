"""Empties a folder that untrusted code has written in."""

import os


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
