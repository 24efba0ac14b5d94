"""Runs studio on a Windows Python under Wine, from x86_64 Linux. It needs wine, micromamba and binutils.

python3 scripts/windows.py test [PYTEST OPTIONS]
python3 scripts/windows.py test tests/test_whole_path.py    (only the student's and the TA's path)
python3 scripts/windows.py studio COMMAND...

The first run builds the environment in .wine, or where STUDIO_WINE says. The code is always this checkout's.
Leave it unchanged during a run: studio imports its parts late, and would mix two versions.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
HOME = Path(os.environ.get("STUDIO_WINE") or ROOT / ".wine").resolve()
PYTHON = HOME / "python"
PREFIX = HOME / "prefix"
PACKAGES = PYTHON / "Lib" / "site-packages"
VERSION = "3.12"
# pip judges markers by this machine, so it leaves out what only Windows needs.
EXTRA_PACKAGES = ("colorama", "tzdata", "pytest", "pytest-xdist", "hypothesis")
WINE = {
    **os.environ,
    "WINEPREFIX": str(PREFIX),
    "WINEPATH": f"Z:{PYTHON}",
    "WINEDEBUG": "-all",
    # Every `stat` would ask the mount manager, which is another process.
    "WINEDLLOVERRIDES": "mscoree,mshtml,mountmgr.sys=",
    "LANG": "C.UTF-8",
}


def run(*words: "str | Path") -> None:
    subprocess.run(words, env=WINE, check=True)


def install_python() -> None:
    target = ("--prefix", PYTHON, "--platform", "win-64", "--channel", "conda-forge")
    run("micromamba", "create", "--yes", "--quiet", *target, f"python={VERSION}")
    # These two abort under Wine 8, and the standard library falls back when they are missing.
    (PYTHON / "DLLs" / "_wmi.pyd").unlink()
    (PYTHON / "Lib" / "sitecustomize.py").write_text("import _winapi\n\ndel _winapi.CopyFile2\n")


def install_packages() -> None:
    target = ("--target", PACKAGES, "--platform", "win_amd64", "--python-version", VERSION, "--only-binary", ":all:")
    run(sys.executable, "-m", "pip", "install", "--quiet", "--no-compile", *target, ROOT, *EXTRA_PACKAGES)
    shutil.rmtree(PACKAGES / "studio")


def start_wine() -> None:
    run("wine", "wineboot", "--init")
    run("wine", "winecfg", "-v", "win10")
    # Extensions written in Rust want a random source that Wine 8 has only under an older name.
    exports = HOME / "random.def"
    exports.write_text("LIBRARY bcryptprimitives.dll\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n")
    library = PREFIX / "drive_c" / "windows" / "system32" / "bcryptprimitives.dll"
    run("ld", "-m", "i386pep", "--shared", "--entry", "0", "--output", library, exports)


def prepare() -> None:
    ready = HOME / "ready"
    if ready.exists():
        return
    if missing := [program for program in ("wine", "micromamba", "ld") if not shutil.which(program)]:
        sys.exit(f"Install {' and '.join(missing)} first.")
    for unfinished in (PYTHON, PREFIX):
        shutil.rmtree(unfinished, ignore_errors=True)
    HOME.mkdir(parents=True, exist_ok=True)
    install_python()
    install_packages()
    start_wine()
    ready.touch()


def windows_python(*words: str, folder: "Path | None" = None) -> int:
    """Wine gives a program unusable handles for anything but a pipe or a terminal, so its output comes by pipe."""
    streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(["wine", PYTHON / "python.exe", *words], cwd=folder, env=WINE, **streams) as process:
        for chunk in iter(process.stdout.read1, b""):
            sys.stdout.buffer.write(chunk)
            sys.stdout.flush()
    return process.returncode


if __name__ == "__main__":
    if sys.argv[1:2] not in (["test"], ["studio"]):
        sys.exit(__doc__)
    prepare()
    (PACKAGES / "checkout.pth").write_text(f"Z:{ROOT}\n")
    if sys.argv[1] == "test":
        sys.exit(windows_python("-m", "pytest", "-p", "no:cacheprovider", *sys.argv[2:], folder=ROOT))
    sys.exit(windows_python("-m", "studio", *sys.argv[2:]))
