"""A stretch of time within one day."""

from dataclasses import dataclass

from rooms.clock import to_minutes, to_text


@dataclass(frozen=True, order=True)
class Slot:
    start: int
    end: int

    @classmethod
    def parse(cls, text):
        start, end = map(to_minutes, text.split("-"))
        if end <= start:
            raise ValueError(f"{text} does not end after it starts")
        return cls(start, end)

    def overlaps(self, other):
        return other.start <= self.start < other.end or other.start < self.end <= other.end

    def __str__(self):
        return f"{to_text(self.start)}-{to_text(self.end)}"
