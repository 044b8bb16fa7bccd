"""Which column holds the classes."""

from collections.abc import Sequence

from tuiwb.core.errors import InputError, shorten
from tuiwb.data.limits import CLASSES
from tuiwb.data.profile import Profile
from tuiwb.data.values import TARGET_NAMES, key

_ROWS_A_CLASS = 5  # whole numbers with more values than a guess accepts are classes if they recur this often


def guess_target(usable: Sequence[Profile]) -> Profile | None:
    """The first that can be a class of: a column named as one, the last, the first, and the only one that can."""
    for profile in usable:
        if key(profile.name) in TARGET_NAMES and profile.can_be_class:
            return profile
    # A column with too many values is chosen, and so refused by name, only if no other will do.
    for most in (CLASSES, None):

        def can(profile: Profile, most: int | None = most) -> bool:
            return profile.can_be_class and (most is None or profile.cells.series.n_unique() <= most + 1)

        if usable and (end := next(filter(can, (usable[-1], usable[0])), None)):
            return end
        if len(others := list(filter(can, usable))) == 1:
            return others[0]
    return None


def check_target(profile: Profile) -> None:
    """Refuse a measurement, or more classes than the limit."""
    name, values = shorten(profile.name), profile.cells.series.n_unique() - profile.cells.series.has_nulls()
    if profile.kind == "number" and not profile.can_be_class:
        if profile.has_fractions or values * _ROWS_A_CLASS > profile.cells.filled:
            over = f"; the limit is {CLASSES:,} classes" if values > CLASSES else ""
            raise InputError(
                f'The target "{name}" is a measurement ({values:,} different numbers{over}), and these models predict '
                f'classes. Choose another --target, or make each number a class with --kind "{name}=category".'
            )
    if values > CLASSES and (values > 10 * CLASSES or len(profile.spellings((), False)[0]) > CLASSES):
        raise InputError(
            f'The target "{name}" has {values:,} different values, and the limit is {CLASSES:,} classes. '
            "Choose another column with --target."
        )
