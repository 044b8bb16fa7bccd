"""The choices that decide a run of ascent."""

from typing import Literal, get_args

from msgspec import Struct
from msgspec.structs import replace

from tuiwb.core.errors import InputError, shorten, unknown
from tuiwb.core.settings import LARGEST, Convention

Method = Literal["batch", "stochastic", "minibatch", "newton"]

MOST_STEPS = 10**9


class AscentSettings(Struct, frozen=True, forbid_unknown_fields=True):
    """Everything that decides a run, apart from its data. None leaves it to the convention or the method."""

    method: Method = "batch"
    rate: float | None = None  # a fixed rate
    steps: int | None = None  # the most steps to take
    passes: int | None = None  # the most passes over the rows
    start: tuple[float, ...] = ()  # one value for every weight, or one each with the intercept first
    tolerance: float | None = None
    standardize: bool | None = None  # by default, unless the rate is fixed
    positive: str | None = None  # the class with y = 1; by default the last
    batch_size: int | None = None  # rows in a mini-batch
    l2: float = 0.0
    seed: int = 0
    convention: Convention = "default"
    polynomial: str | None = None  # is climbed in place of the data's log-likelihood
    derivative: str | None = None  # is followed in place of the polynomial's true derivative

    def __post_init__(self) -> None:
        for name, allowed in (("method", Method), ("convention", Convention)):
            if getattr(self, name) not in get_args(allowed):
                raise unknown(name, str(getattr(self, name)), get_args(allowed))
        if self.rate is not None and not 0 < self.rate <= LARGEST:
            raise InputError(f"The rate must be above 0 and at most {LARGEST:g}, not {self.rate:g}.")
        for name, least in (("steps", 0), ("passes", 0), ("batch_size", 1)):
            if (count := getattr(self, name)) is not None and not least <= count <= MOST_STEPS:
                raise InputError(
                    f"{name.replace('_', ' ')} must be from {least} to {MOST_STEPS:,}, not {count}."
                )
        for name in ("tolerance", "l2"):
            if (value := getattr(self, name)) is not None and not 0 <= value <= LARGEST:
                raise InputError(f"{name} must be from 0 to {LARGEST:g}, not {value:g}.")
        if not all(abs(weight) <= LARGEST for weight in self.start):
            raise InputError(f"A starting weight must be from {-LARGEST:g} to {LARGEST:g}.")
        if self.seed < 0:
            raise InputError(f"The seed must be 0 or more, not {self.seed}.")

    def settled(self) -> "AscentSettings":
        """With what the convention decides filled in, and whether to standardise."""
        book = self.convention == "harrington" and self.polynomial is None
        counted = self.steps is not None or self.passes is not None
        batch = book and self.method == "batch"
        rate = self.rate or (0.001 if batch else None)
        standardize = not (rate or book) if self.standardize is None else self.standardize
        return replace(
            self,
            rate=rate,
            steps=500 if batch and not counted else self.steps,
            start=self.start or ((1.0,) if book else (0.0,)),
            # Newton's steps are the same in any units, and more exact in these.
            standardize=standardize or self.method == "newton",
        )


def parse_start(text: str) -> tuple[float, ...]:
    """
    >>> parse_start("1, -0.5")
    (1.0, -0.5)
    """
    try:
        return tuple(map(float, text.split(",")))
    except ValueError:
        raise InputError(
            f'The start is a number, or numbers with commas between, not "{shorten(text)}".'
        ) from None
