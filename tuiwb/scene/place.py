"""Where the learner is in a lesson."""

from msgspec import Struct


class Place(Struct, frozen=True, forbid_unknown_fields=True):
    lesson: str
    step: int = 0
