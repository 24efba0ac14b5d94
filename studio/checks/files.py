"""`file-present`: a file was handed in."""

import posixpath
from typing import Annotated

from studio.base import globs
from studio.base.text import decode
from studio.checks.spec import check
from studio.facts import Facts
from studio.model.verdict import Quote, Verdict, met, review, unmet


@check("file-present", reads=("everything",))
def file_present(
    facts: Facts,
    *,
    file: Annotated[
        str | list[str], {"minItems": 1}, "A path or a glob within the project, or a list of alternatives."
    ],
) -> Verdict:
    """The file is handed in, and is not empty. Letter case does not count."""
    wanted = [file] if isinstance(file, str) else file
    names, project = " or ".join(wanted), facts.project
    folded = [each.lower() for each in wanted]  # On macOS and Windows, readme.md is README.md.
    paths = {project.path_of(name): data for name, data in project.files.items() if globs.matches(name.lower(), folded)}
    if filled := [path for path, data in paths.items() if decode(data).strip()]:
        return met(f"{filled[0]} is handed in.", *(Quote(path, None, "") for path in filled[:5]))
    anywhere = [f"**/{posixpath.basename(each).lower()}" for each in wanted if "*" not in each]
    alike = {path: f"there is {path}" for path in facts.submission.files}
    alike |= {each.name: f"{each.name} {each.reason}" for each in facts.submission.skipped}
    if others := [path for path in alike if path not in paths and globs.matches(path.lower(), anywhere)]:
        message = f"There is no {names} in {project.root or 'the top folder'}, but {alike[others[0]]}."
        return review(message, Quote(others[0], None, ""), next_step=f"Save it as {wanted[0]} in the project.")
    message = f"{next(iter(paths))} is empty." if paths else f"No {names} is handed in."
    return unmet(message, *(Quote(path, None, "") for path in paths), next_step=f"Hand in {names}.")
