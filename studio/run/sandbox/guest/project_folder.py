"""The folder in which a suite runs: the files go in, and the reports come out."""

import glob
import os
import shutil
import stat


def _link(source: str, target: str) -> None:
    try:
        os.symlink(source, target, target_is_directory=os.path.isdir(source))
    except OSError:  # Windows lets few users make links.
        (shutil.copytree if os.path.isdir(source) else shutil.copy)(source, target)


def fill(folder: str, files: dict[str, bytes], links: dict[str, str]) -> None:
    """`links` lead to what the suite's `setup` installed."""
    paths = {name: os.path.join(folder, *name.split("/")) for name in (*files, *links)}
    for parent in {folder, *map(os.path.dirname, paths.values())}:
        os.makedirs(parent, exist_ok=True)
    for name, data in files.items():
        with open(paths[name], "wb") as file:
            file.write(data)
        if data.startswith(b"#!"):
            os.chmod(paths[name], 0o755)
    for name, source in links.items():
        _link(source, paths[name])


def read_reports(folder: str, pattern: str, most_bytes: int) -> list[bytes]:
    """Only regular files inside the folder, and a byte more than `most_bytes` at most. No process may be left."""
    # The folder's path had no link in it before the run, and is not resolved again: it may have become one.
    reports, inside = [], os.path.join(folder, "")
    # `**` could be led round in circles by a link, so here it is one folder deep, like `*`.
    for name in sorted(glob.glob(pattern, root_dir=folder)):
        path = os.path.realpath(os.path.join(folder, name))
        if path.startswith(inside) and os.access(path, os.R_OK) and stat.S_ISREG(os.stat(path).st_mode):
            with open(path, "rb") as file:
                reports.append(file.read(most_bytes + 1))
            if (most_bytes := most_bytes - len(reports[-1])) < 0:
                break
    return reports
