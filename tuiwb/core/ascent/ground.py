"""What ascent can climb: the log-likelihood of one class against the rest, or a polynomial."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress

import numpy as np

from tuiwb.core.ascent.newton import solve
from tuiwb.core.ascent.polynomial import Polynomial
from tuiwb.core.ascent.separability import optimum
from tuiwb.core.errors import InputError, listing
from tuiwb.core.features import Features, learn_features, past_outliers
from tuiwb.core.log_likelihood import Hill, Survey, penalties
from tuiwb.core.settings import LARGEST, WordRule
from tuiwb.core.table import Floats, Ints, Table, find_class, need_two_classes


class LogLikelihood:
    """Logistic regression's hill for one table, over standardised numbers or over numbers as they are."""

    def __init__(
        self,
        table: Table,
        positive: str | None,
        l2: float,
        standardized: bool,
        word_rule: WordRule,
        adaptive: bool = True,  # whether the rate follows the hill, and so can cope with a far outlier
    ) -> None:
        self.table, self.standardized, self._whole = table.labelled(), standardized, table
        self.classes = tuple(compress(table.classes, self.table.class_sizes()))
        need_two_classes(table.target, self.classes)
        self.positive = self.classes[-1] if positive is None else find_class(positive, self.classes)
        plain, notes = learn_features(self.table, baselines=not l2, word_rule=word_rule)
        self._exact, too_far = (plain, []) if l2 else past_outliers(plain, self.table)
        self.features = plain
        self.names, self.notes = ("intercept", *plain.names), [*notes, *too_far]
        design = self._exact.design(self.table)
        y = (self.table.y == table.classes.index(self.positive)).astype(np.int8)
        self._standard = self.hill = Hill(design, y, 2, self.table.weights, penalties(design, l2))
        if not standardized:
            self.hill = _unscaled(self.hill, plain, self.table)
        elif (plain.deviation != self._exact.deviation).any():
            if adaptive and self.top is not None:
                # An outlier that holds its column's weight near 0 does set the scale of the climb.
                held = np.abs(plain.in_deviations(self.top)[1 : 1 + len(plain.mean)]) < 50
                mean = np.where(held, plain.mean, self._exact.mean)
                deviation = np.where(held, plain.deviation, self._exact.deviation)
                self.features = replace(plain, mean=mean, deviation=deviation)
            self.hill = replace(self.hill, design=self.features.design(self.table))

    @cached_property
    def row_numbers(self) -> Ints:
        """Where each row stands in the data, from 1: rows without a label or a weight are not climbed on."""
        places = np.arange(1.0, len(self._whole) + 1)[:, None]
        return replace(self._whole, numbers=places).labelled().numbers[:, 0].astype(np.intp)

    @cached_property
    def pulls(self) -> Floats:
        """How strongly each feature, standardised, goes with y."""
        hill = self._standard
        y = hill.labels[None] - np.average(hill.labels, weights=hill.copies)
        return np.abs(hill.design.gather(hill.counted(y))[0, 1:])

    def survey(self, weights: Floats) -> Survey:
        return self.hill.survey(weights)

    def height(self, weights: Floats) -> float:
        return self.hill.survey(weights).height

    def newton_move(self, weights: Floats, gradient: Floats) -> Floats:
        return solve(self.hill.curvature(weights), gradient)

    def steepness(self, gradient: Floats) -> float:
        """The largest part of the gradient, per row and for standardised numbers, so free of units."""
        if not self.standardized:
            gradient, numbers = gradient.copy(), slice(1, 1 + len(self.features.mean))
            gradient[numbers] = (gradient[numbers] - gradient[0] * self.features.mean) * self.features.stretch
        return float(np.abs(gradient).max()) / self.hill.total

    def scores(self, weights: Floats) -> Floats:
        return np.asarray(self.hill.design.scores(weights[None])[0])

    def accuracy(self, weights: Floats) -> float:
        """The share of the rows that are on their own side of the boundary."""
        right = (self.scores(weights) > 0) == self.hill.labels
        return float(np.average(right, weights=self.hill.copies))

    def in_own_units(self, weights: Floats) -> Floats:
        return self.features.in_own_units(weights) if self.standardized else weights

    def from_own_units(self, own: Floats) -> Floats:
        if self.standardized:
            return self.features.in_deviations(own)
        own = own.copy()
        own[1 : 1 + len(self.features.mean)][self.features.deviation == 0] = 0
        return own

    @cached_property
    def top(self) -> Floats | None:
        """The best weights in the data's own units, or None if the classes are separable."""
        return None if self._top is None else self._exact.in_own_units(self._top)

    @cached_property
    def best(self) -> float | None:
        return None if self._top is None else self._standard.survey(self._top).height

    @cached_property
    def _top(self) -> Floats | None:
        return optimum(self._standard)


def _unscaled(hill: Hill, features: Features, table: Table) -> Hill:
    """The same hill over the weights of numbers as they are."""
    if (features.deviation > LARGEST).any() or (np.abs(features.mean) > LARGEST).any():
        raise InputError(f"Numbers beyond {LARGEST:g} cannot be climbed as they are. Add --standardize.")
    penalty = hill.penalty.copy()
    penalty[1 : 1 + len(features.mean)] *= features.deviation**2
    return Hill(features.design(table, standardize=False), hill.labels, 2, hill.copies, penalty)


@dataclass(frozen=True)
class Graph:
    """The graph of a polynomial `f`, climbed along `slope`: its derivative, or what was mistaken for it."""

    f: Polynomial
    slope: Polynomial

    names = ("x",)

    @property
    def is_mistaken(self) -> bool:
        right = self.f.derivative.coefficients
        return len(right) != len(self.slope.coefficients) or not np.allclose(
            right, self.slope.coefficients, rtol=1e-12, atol=0
        )

    def survey(self, weights: Floats) -> Survey:
        """The climber feels only the slope, and so is really on the curve whose derivative that is."""
        return Survey(float(self.slope.integral(weights)[0]), self.slope(weights))

    def height(self, weights: Floats) -> float:
        return float(self.f(weights)[0])

    def newton_move(self, weights: Floats, gradient: Floats) -> Floats:
        """f' / -f''. In a valley the sign is turned, to go up and not down to its floor."""
        return gradient / (abs(self.slope.derivative(weights)[0]) or 1.0)

    def in_own_units(self, weights: Floats) -> Floats:
        return weights

    def from_own_units(self, own: Floats) -> Floats:
        return own

    @property
    def top(self) -> Floats | None:
        return None if self.f.top is None else np.array([self.f.top])

    @property
    def best(self) -> float | None:
        return None if self.top is None else self.height(self.top)


Ground = LogLikelihood | Graph


def starting_weights(ground: Ground, start: tuple[float, ...]) -> Floats:
    """One value for every weight, or one each, given in the data's own units."""
    if len(start) not in (1, len(ground.names)):
        raise InputError(
            f"The start has {len(start)} values. Give one, or one each for {listing(ground.names)}."
        )
    return ground.from_own_units(np.zeros(len(ground.names)) + start)
