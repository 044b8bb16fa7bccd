"""The state of the Data pane."""

from msgspec import Struct


class Edit(Struct, frozen=True, forbid_unknown_fields=True):
    """One change to the open table."""


class Browse(Struct, frozen=True, forbid_unknown_fields=True):
    """How the open table is being looked at."""
