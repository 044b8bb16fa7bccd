"""The state of the Evaluate pane."""

from msgspec import Struct


class Trial(Struct, frozen=True, forbid_unknown_fields=True):
    """How the models are tested, and how the result is being looked at."""
