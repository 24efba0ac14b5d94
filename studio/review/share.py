"""How several markers split a class."""

import re
from dataclasses import dataclass

from studio.base.errors import StudioError
from studio.review.names import handle


@dataclass(frozen=True)
class Share:
    """One of several parts of a class. A student's part depends on the id alone, so late work moves no one."""

    number: int = 1
    of: int = 1

    @classmethod
    def parse(cls, text: str) -> "Share":
        found = re.fullmatch(r"([0-9]{1,3})/([0-9]{1,3})", text.strip())
        if not found or not 1 <= int(found[1]) <= int(found[2]):
            raise StudioError(f"--share takes your part and the number of parts, such as 2/3, not {text!r}")
        return cls(int(found[1]), int(found[2]))

    def holds(self, student_id: str) -> bool:
        return int(handle(student_id), 16) % self.of == self.number - 1
