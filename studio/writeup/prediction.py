"""The prediction, and which of its questions it answers."""

import re
from dataclasses import dataclass, field, replace

from studio.submission.documents import Document
from studio.writeup.citations import find_citations
from studio.writeup.cues import Cues
from studio.writeup.finding import HandedIn
from studio.writeup.passages import Passage, is_blank
from studio.writeup.report import Report

_CLAUSE_END = re.compile(r"; | \(?[2-9b-h]\) |, (?:and |then )?| (?=and (?:then |it |the |an? |that ))|(?= then )")
_ASIDE = re.compile(r", (having [^,;]{1,40}),")
_REASON = re.compile(r"\b(?:because|since|due to|lack of)\b")
_LABEL = re.compile(r"(?:q\d?: )?([^:?=]{1,70}?)(?:[:?]| = | -> | - | → )")


@dataclass
class Prediction:
    document: Document
    passages: list[Passage]
    cues: Cues
    marked: bool = True
    """False when it is only some sentences of an essay, whose end is a guess."""


@dataclass
class Answers:
    questions: list[str]
    given: dict[str, Passage] = field(default_factory=dict)
    left_blank: dict[str, Passage] = field(default_factory=dict)
    unplaced: list[Passage] = field(default_factory=list)
    """Passages that may answer something in words that no cue knows."""
    hinted: set[str] = field(default_factory=set)
    """The questions that one of those has a word for."""

    def note(self, name: str, unit: Passage, has_substance: bool) -> None:
        """Naming a question is not answering it, but the answer may be in words that we do not know."""
        if has_substance:
            self.given.setdefault(name, unit)
        else:
            self.unplaced.append(unit)
            self.hinted.add(name)

    @property
    def missing(self) -> list[str]:
        return [name for name in self.questions if name not in self.given]

    @property
    def is_incomplete(self) -> bool:
        """A question was left blank, or nothing is left over that could answer it."""
        if len(self.unplaced) >= len(self.missing) > 1:  # The questions may be listed first, and answered below.
            return False
        return any((name in self.left_blank and name not in self.hinted) or not self.unplaced for name in self.missing)


def whole_file(report: Report) -> Prediction:
    return Prediction(report.documents[0], report.passages, report.cues)


def shaped_like_one(report: Report) -> list[Passage]:
    """The paragraph that cites nothing and touches most of the questions, whatever it is called."""
    questions = report.cues.named("prediction.questions").values()

    def touched(paragraph: list[Passage]) -> int:
        if any(find_citations(sentence.text) for sentence in paragraph[:2]):
            return 0
        return sum(any(question.search(sentence.low) for sentence in paragraph) for question in questions)

    best = max(report.paragraphs, key=touched, default=[])
    return best if 2 * touched(best) >= len(questions) else []


def _in_prose(report: Report) -> list[Passage]:
    shaped = shaped_like_one(report)
    above = report.passages[: report.passages.index(shaped[0])][-1:] if shaped else []
    if any(report.cues["prediction.in_prose"].search(sentence.low) for sentence in above + shaped):
        return shaped
    opener = next((s for s in report.outside("revision") if report.cues["prediction.in_prose"].search(s.low)), None)
    return report.paragraph_from(opener) if opener and not shaped else []


def inside(report: Report) -> Prediction | None:
    marked = "prediction" in report.topics
    passages = [s for s in report.passages if "prediction" in s.topics] if marked else _in_prose(report)
    if not passages:
        return None
    document = next(document for document in report.documents if document.file == passages[0].file)
    return Prediction(document, passages, report.cues, marked)


def predictions(found: HandedIn) -> list[Prediction]:
    """A file of its own wins over a part of the write-up, which may only discuss it."""
    own_files = [whole_file(report) for report in found.predictions]
    return own_files or [prediction for report in found.writeups if (prediction := inside(report))]


def _units(prediction: Prediction) -> list[Passage]:
    """Sentences, with a bare question or label joined to the answer that follows it."""
    questions = prediction.cues.named("prediction.questions").values()
    units: list[Passage] = []
    waiting = False
    for sentence in prediction.passages:
        label = _LABEL.match(sentence.low)
        name = label[1] if label else sentence.low
        asks = bool(label or sentence.kind == "title") and any(question.search(name) for question in questions)
        if waiting and not asks and sentence.kind != "title":
            text = f"{units[-1].text.rstrip(':?')}: {sentence.text}"
            units[-1], waiting = replace(units[-1], text=text, low=text.lower(), kind="text"), False
        elif asks or sentence.kind != "title":
            is_bare_heading = asks and label is None
            units.append(replace(sentence, low=f"{sentence.low}:") if is_bare_heading else sentence)
            waiting = asks and (label is None or label.end() == len(sentence.low))
    return units


def _says_something(low: str, cues: Cues) -> bool:
    declines = len(low) < 60 and "," not in low and cues["prediction.no_answer"].search(low)
    return not declines and not is_blank(cues["prediction.asking"].sub("", low), cues)


def _clauses(low: str, cues: Cues) -> list[str]:
    """Those that say something. One that only names a question, like "to recover", leads into the next."""
    clauses, lead = [], ""
    for clause in _CLAUSE_END.split(_ASIDE.sub(r" \1", low)):
        if _says_something(clause, cues):
            clauses.append(lead + clause)
            lead = ""
        else:
            lead = f"{clause} "
    return clauses


def _asserts(question: re.Pattern[str], clause: str, cues: Cues) -> bool:
    clause = _REASON.split(clause)[0]
    return any(not cues["words.negation"].search(clause[: found.start()][-12:]) for found in question.finditer(clause))


def _has_substance(name: str, low: str, cues: Cues) -> bool:
    substance = cues.named("prediction.answers")
    return name not in substance or substance[name].search(cues["prediction.asking"].sub("", low)) is not None


def _is_preamble(low: str, cues: Cues) -> bool:
    return len(low) < 60 and bool(cues["prediction.preamble"].search(low) or cues["sections.prediction"].search(low))


def _place(unit: Passage, cues: Cues, answers: Answers) -> None:
    questions = cues.named("prediction.questions")
    label = _LABEL.match(unit.low)
    asked = [name for name, cue in questions.items() if label and cue.search(f"{label[1]}:")]
    if label and len(asked) == 1:
        answer = unit.low[label.end() :].removeprefix(" a:")
        declines = cues["prediction.no_answer"].search(answer) and not _has_substance(asked[0], answer, cues)
        if declines or is_blank(answer, cues):
            answers.left_blank.setdefault(asked[0], unit)
            return
        answers.note(asked[0], unit, _has_substance(asked[0], answer, cues))
        if not re.search(r"[;,] [^:;,]{3,40}:| \(?[2-9b-h]\) ", answer):
            return
    if cues["prediction.no_answer"].search(unit.low) and not re.search("[,;]", unit.low):
        answers.left_blank.update({name: unit for name, cue in questions.items() if cue.search(unit.low)})
        return
    lead = ""  # A clause that names no question may hold the next one's answer: "once it passes, the loop ends".
    for clause in _clauses(unit.low, cues):
        touched = [name for name, cue in questions.items() if _asserts(cue, clause, cues)]
        for name in touched:
            answers.note(name, unit, _has_substance(name, f"{lead} {clause}", cues))
        lead = "" if touched else clause
        if not touched and not _is_preamble(clause, cues):
            answers.unplaced.append(unit)


def read_answers(prediction: Prediction) -> Answers:
    questions = list(prediction.cues.named("prediction.questions"))
    answers, units = Answers(questions), _units(prediction)
    for unit in units:
        _place(unit, prediction.cues, answers)
    if not answers.missing:
        return answers
    # A list with one item for each question, some of them recognised in their places, answers them in order.
    items = list({unit.line: unit for unit in reversed(units) if unit.kind == "item"}.values())[::-1]
    if len(items) == len(questions) and not answers.left_blank:
        pairs = list(zip(questions, items, strict=True))
        in_place = [answers.given[name].line == item.line for name, item in pairs if name in answers.given]
        if (
            len(in_place) >= 2
            and all(in_place)
            and all(_has_substance(name, item.low, prediction.cues) for name, item in pairs)
        ):
            answers.given = dict(pairs)
    hints = prediction.cues.named("prediction.hints")
    answers.hinted |= {name for name, cue in hints.items() if any(cue.search(unit.low) for unit in answers.unplaced)}
    hinted = [[unit for unit in units if name in hints and hints[name].search(unit.low)] for name in answers.missing]
    if hinted and all(hinted):
        answers.unplaced += hinted[0]
    # As many statements as questions may be an answer to each, whatever words they share.
    said = [
        unit
        for unit in units
        if _says_something(unit.low, prediction.cues) and not _is_preamble(unit.low, prediction.cues)
    ]
    if len(said) >= len(questions) and not answers.left_blank:
        answers.unplaced += [unit for unit in said if unit not in answers.given.values()]
    return answers
