"""Runs two made-up jobs in a fork server, so that no child pays for the first use of the compiler and the importer."""

import os
import sys

from . import runner, scratch

_FILES = {"module.py": b"def echo(word):\n    return word.strip()\n", "script.py": b"import module\n"}
_JOBS = ({"file": "script.py"}, {"file": "module.py", "function": "echo", "calls": '[[["word"], {}]]'})
_ROUNDS = 8  # Python adapts a function to its use after this many calls.


def run() -> None:
    """Leaves the folder, the modules and the import path as they were."""
    path, modules, finders = sys.path.copy(), sys.modules.copy(), sys.path_importer_cache.copy()
    for job in _JOBS * _ROUNDS:
        runner.run({"files": _FILES, "mark": "", **job}, len)
    scratch.empty(os.curdir)
    sys.path[:], sys.path_importer_cache = path, finders
    sys.modules.update(modules)
    for name in sys.modules.keys() - modules:
        del sys.modules[name]
