"""Who has which room, and when."""

from rooms.slots import Slot


class Clash(Exception):
    """The room is taken."""


class Diary:
    def __init__(self):
        self._slots = {}

    def book(self, room, times):
        slot = Slot.parse(times)
        for taken in self._slots.get(room, []):
            if slot.overlaps(taken):
                raise Clash(f"{room} is taken {taken}")
        self._slots.setdefault(room, []).append(slot)

    def bookings(self, room):
        return [str(slot) for slot in sorted(self._slots.get(room, []))]
