"""This copy of studio: its version, and where its code, rubrics and templates are."""

from pathlib import Path

VERSION = "1.1.0"
PACKAGE = Path(__file__).resolve().parent.parent
# A wheel holds them inside the package; a checkout has its one copy beside it.
_ROOT = PACKAGE / "shipped" if (PACKAGE / "shipped").is_dir() else PACKAGE.parent

RUBRICS = _ROOT / "rubrics"
TEMPLATES = _ROOT / "templates"
