"""The bases that the first release may have given these files, so that its marks stay current.

It hashed only the files that it took for the code, the log or the write-up. It knew fewer forms than we do, and its
marks do not list the files, so each choice that it may have made is tried.
"""

from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import combinations, product
from pathlib import Path

from studio.checks.spec import Source
from studio.facts import Facts
from studio.gradebook.layout import RUN
from studio.gradebook.store import load_assessment, read_object
from studio.grading.basis import content_hash, joined
from studio.model.results import RunEntry
from studio.model.rubric import Criterion
from studio.writeup import prediction_document, writeup_files

_VERSION = "1.0.0"
_CHECKS: dict[tuple[Source, ...], str] = {
    ("code",): "file-unchanged script-passes function-cases only-normalises-input",
    ("capture",): "capture-present failing-run",
    ("capture", "code"): "passing-run",
    ("everything",): "no-keys",
    ("prediction", "capture"): "prediction-answered",
    ("writeup", "capture"): "details-given table-complete citations-hold visibility-true counts-true",
    ("writeup",): "human verification-shown revision-named ai-use-noted decision-made",
}
_READS = {name: reads for reads, names in _CHECKS.items() for name in names.split()}
_LOG_FORMS = ("atif", "claude-code", "codex", "copilot-cli", "course", "dsh", "gemini-cli", "opencode", "qwen-code")
_MOST_DOUBTFUL = 5
_MOST_CHOICES_OF_CODE = 4


class FirstReleaseBases:
    def __init__(self, facts: Facts, hashes: Mapping[str, bytes]) -> None:
        self._facts, self._hashes = facts, hashes
        self._by_sources: dict[tuple[Source, ...], list[str]] = {}

    def _code(self) -> list[tuple[bytes, ...]]:
        """It could prefer an untouched starter to the work beside it."""
        present, choices = set(self._hashes.values()), []
        for name, file in self._facts.code.items():
            starter = {content_hash(self._facts.rubric.task.template[name])} & present
            choices.append(dict.fromkeys([*(self._hashes[path] for path in (file.path, *file.rivals)), *starter]))
        return [choice for choice, _ in zip(product(*choices), range(_MOST_CHOICES_OF_CODE), strict=False)]

    @cached_property
    def _logs(self) -> list[str]:
        known = (each for each in self._facts.sessions if each.format.startswith(_LOG_FORMS))
        return [path for session in known for path in session.lines]

    def _sure(self, source: Source) -> list[str]:
        if source == "capture":
            return self._logs
        if source == "prediction":
            return [each.file for each in [self._facts.get(prediction_document)] if each]
        return [each.file for each in self._facts.get(writeup_files)[:1]] if source == "writeup" else []

    @cached_property
    def _doubtful(self) -> list[str]:
        roles, files = self._facts.roles, self._facts.submission.files
        paths = (
            *(each.file for each in self._facts.get(writeup_files)),
            *sorted(roles.log_files),
            *(each.file for each in roles.possible_logs()),
            *roles.documents,
        )
        return [path for path in dict.fromkeys(paths) if path in files and path not in self._logs]

    def _choices(self, reads: tuple[Source, ...]) -> Iterator[list[str]]:
        sure = [path for source in reads for path in self._sure(source)]
        doubtful = [] if reads == ("code",) else [path for path in self._doubtful if path not in sure]
        yield [*sure, *doubtful]
        for size in range(min(len(doubtful), _MOST_DOUBTFUL) + 1):
            yield from ([*sure, *chosen] for chosen in combinations(doubtful[:_MOST_DOUBTFUL], size))

    def of(self, criterion: Criterion) -> list[str]:
        if criterion.check not in _READS or not self._facts.rubric.task.check:
            return []
        reads = (criterion.params["reads"],) if "reads" in criterion.params else _READS[criterion.check]
        if reads not in self._by_sources:
            self._by_sources[reads] = self._of_sources(reads)
        return self._by_sources[reads]

    def _of_sources(self, reads: tuple[Source, ...]) -> list[str]:
        bases = [joined(self._hashes[path] for path in self._facts.submission.files)]
        if reads != ("everything",):
            # It took a file that it could not open for an empty log.
            unread = [(), (content_hash(b""),)] if self._facts.submission.unread and "capture" in reads else [()]
            for code, closed, paths in product(self._code() if "code" in reads else [()], unread, self._choices(reads)):
                bases.append(joined([*code, *closed, *(self._hashes[path] for path in paths)]))
        return list(dict.fromkeys(bases))


def note_upgrade(out: Path, entries: list[RunEntry]) -> None:
    """Gives `bases_at_upgrade` to each entry whose student the first release graded in `out`."""
    stored = read_object(out / RUN)
    earlier = {each["id"]: each for each in stored.get("entries", ())}
    for entry in (each for each in entries if each["id"] in earlier):
        noted = earlier[entry["id"]].get("bases_at_upgrade")
        if noted is not None or stored.get("studio") == _VERSION:
            assessment = load_assessment(out, entry["key"]) if not noted else None
            results = assessment["criteria"] if assessment else []
            entry["bases_at_upgrade"] = noted or {
                each["id"]: each["basis"] for each in results if each.get("earlier_bases")
            }
