"""What both bundles are made of: studio itself as a wheel, a rubric's files, and the scripts in `scripts/`."""

import base64
import hashlib
import importlib.metadata
import io
import stat
import tempfile
import zipfile
from collections.abc import Mapping
from pathlib import Path

from studio.base.errors import StudioError
from studio.base.shipped import PACKAGE, VERSION
from studio.model.rubric import Rubric
from studio.rubric import export_rubric

_DISTRIBUTION = "course-studio"
_STEM = f"{_DISTRIBUTION.replace('-', '_')}-{VERSION}"
WHEEL_NAME = f"{_STEM}-py3-none-any.whl"


def _read_tree(folder: Path) -> dict[str, bytes]:
    paths = {path.relative_to(folder).as_posix(): path for path in sorted(folder.rglob("*")) if path.is_file()}
    return {name: path.read_bytes() for name, path in paths.items() if "__pycache__" not in name}


def rubric_files(rubric: Rubric, name: str, *, with_reference: bool = False) -> dict[str, bytes]:
    """The rubric as the file `name`, with all that it extends and names."""
    with tempfile.TemporaryDirectory() as folder:
        export_rubric(rubric, Path(folder), with_reference=with_reference).rename(Path(folder, name))
        return _read_tree(Path(folder))


def script(name: str, **values: str) -> bytes:
    """With `\\n` line ends, however this copy of studio was checked out."""
    text = (Path(__file__).parent / "scripts" / name).read_text("utf-8")
    for key, value in values.items():
        text = text.replace(f"@{key}@", value)
    return text.encode("utf-8")


def zipped(files: Mapping[str, bytes], executable: tuple[str, ...] = ()) -> bytes:
    """The same files always give the same bytes."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in files.items():
            member = zipfile.ZipInfo(name)
            member.create_system = 3  # Unix, or the mode below would be ignored
            member.external_attr = (stat.S_IFREG | (0o755 if name in executable else 0o644)) << 16
            archive.writestr(member, data, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def _metadata() -> dict[str, bytes]:
    try:
        installed = importlib.metadata.distribution(_DISTRIBUTION)
    except importlib.metadata.PackageNotFoundError:
        raise StudioError("studio is not installed, so its needs are unknown. Run `pip install .` first.") from None
    fields = [
        *("Metadata-Version: 2.1", f"Name: {_DISTRIBUTION}", f"Version: {VERSION}"),
        f"Requires-Python: {installed.metadata['Requires-Python']}",
        *(f"Requires-Dist: {need}" for need in installed.requires or () if "extra ==" not in need),
    ]
    texts = {
        "METADATA": "\n".join(fields) + "\n",
        "WHEEL": "Wheel-Version: 1.0\nGenerator: studio\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        "entry_points.txt": installed.read_text("entry_points.txt") or "",
    }
    return {f"{_STEM}.dist-info/{name}": text.encode("utf-8") for name, text in texts.items()}


def _record_line(name: str, data: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(data).digest()).decode("ascii").rstrip("=")
    quoted = name.replace('"', '""')
    return f'"{quoted}",sha256={digest},{len(data)}\n'


def wheel(rubrics: Mapping[str, bytes]) -> bytes:
    """The running copy of studio, from a checkout or an install, shipping only the rubric files given.

    It is written directly, because an installed copy has no pyproject.toml for a build back end to read.
    """
    own = _read_tree(PACKAGE)
    files = {f"studio/{name}": data for name, data in own.items() if not name.startswith("shipped/")}
    files |= {f"studio/shipped/rubrics/{name}": data for name, data in rubrics.items()} | _metadata()
    record = f"{_STEM}.dist-info/RECORD"
    lines = [*(_record_line(name, data) for name, data in files.items()), f"{record},,\n"]
    return zipped(files | {record: "".join(lines).encode("utf-8")})
