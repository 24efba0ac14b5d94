"""Checks turn facts into verdicts. They are pure, and know neither an agent nor an assignment by name."""

import importlib
import pkgutil

from studio.checks.spec import CHECKS as CHECKS

# A check registers itself when its module is imported.
for _module in pkgutil.walk_packages(__path__, f"{__name__}."):
    importlib.import_module(_module.name)
