"""The choices that a model's arithmetic leaves open, and the sets of them that books and tools use."""

import math
from typing import Any, Literal, get_args

from msgspec import Struct

from tuiwb.core.errors import InputError, shorten, unknown

Kind = Literal["number", "category", "text"]
ModelName = Literal["bayes", "logistic"]
Convention = Literal["default", "textbook", "laplace", "harrington", "sklearn"]
Variance = Literal["n", "n-1"]
WordModel = Literal["counts", "set", "bernoulli"]
WordRule = Literal["letters", "sklearn"]

LARGEST = 1e100  # far beyond any use, and small enough that products of settings and counts stay finite


class Settings(Struct, frozen=True, forbid_unknown_fields=True):
    """Everything that decides a model, apart from its data."""

    model: ModelName = "bayes"
    convention: Convention = "default"  # the name of the set that the rest started from
    smoothing: float = 1.0
    prior_smoothing: float = 0.0
    prior: tuple[tuple[str, float], ...] = ()  # given by hand; other classes share the rest by their rows
    variance: Variance = "n"
    words: WordModel = "counts"
    l2: float = 1.0
    # These three are set by conventions alone.
    word_rule: WordRule = "letters"
    word_slots: int | None = None  # stands for the size of the vocabulary in a word's denominator
    variance_padding: float | None = None  # this share of the largest column variance is added to all

    def __post_init__(self) -> None:
        choices = {"model": ModelName, "variance": Variance, "words": WordModel}
        for name, allowed in choices.items():
            if getattr(self, name) not in get_args(allowed):
                raise unknown(f"{name} setting", str(getattr(self, name)), get_args(allowed))
        for name in ("smoothing", "prior_smoothing", "l2"):
            if not 0 <= (value := getattr(self, name)) <= LARGEST:
                raise InputError(f"{name.replace('_', ' ')} must be from 0 to {LARGEST:g}, not {value}.")
        for name, share in self.prior:
            if not 0 <= share <= 1:
                raise InputError(f'The prior of "{name}" must be from 0 to 1, not {share}.')
        if len(dict(self.prior)) < len(self.prior):
            raise InputError("A class is given two priors. Give each class one at most.")
        if (total := math.fsum(share for _, share in self.prior)) > 1 + PRIOR_SLACK:
            raise InputError(f"The priors add up to {total:g}, and must add up to 1.")


PRIOR_SLACK = 0.011  # lets three classes be given 0.33 each

CONVENTIONS: dict[Convention, dict[str, Any]] = {
    "default": {},
    "textbook": {"smoothing": 0.0, "variance": "n-1"},
    "laplace": {"smoothing": 1.0, "prior_smoothing": 1.0},
    "harrington": {"words": "set", "word_slots": 2},
    "sklearn": {"variance_padding": 1e-9, "word_rule": "sklearn"},
}


def settings_for(convention: str | None = None, **given: Any) -> Settings:
    """A convention's settings, overruled by those that are given (None is "not given").

    >>> settings_for("textbook", variance="n", smoothing=None).smoothing
    0.0
    """
    for name, settings in CONVENTIONS.items():
        if name == (convention or "default"):
            chosen = {key: value for key, value in given.items() if value is not None}
            return Settings(convention=name, **settings | chosen)
    raise unknown("convention", str(convention), CONVENTIONS)


def parse_share(text: str) -> float:
    """A probability as people write it.

    >>> parse_share("0.25"), parse_share("0,25"), parse_share("25%"), parse_share("1/4")
    (0.25, 0.25, 0.25, 0.25)
    """
    top, slash, bottom = text.strip().replace(",", ".").replace("%", "/100").partition("/")
    try:
        return float(top) / float(bottom if slash else 1)
    except (ValueError, ZeroDivisionError):
        raise InputError(f'"{shorten(text)}" is not a probability. Write it as 0.25, 25% or 1/4.') from None
