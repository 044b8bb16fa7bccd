"""What a model had to skip in many rows at once: missing cells, unseen categories and unknown words."""

from collections.abc import Callable, Collection, Iterator
from itertools import compress
from typing import NamedTuple

import numpy as np

from tuiwb.core.bayes import Bayes
from tuiwb.core.errors import counted, listing, shorten
from tuiwb.core.models import Model
from tuiwb.core.settings import Settings
from tuiwb.core.splits import Split
from tuiwb.core.table import MISSING, Bools, Ints, Table

_EXAMPLES = 3


class _Column(NamedTuple):
    """Every occurrence of a category or a word in one column."""

    values: tuple[str, ...]
    rows: Ints
    codes: Ints

    @property
    def times(self) -> Ints:
        return np.bincount(self.codes, minlength=len(self.values))

    def outside(self, known: Collection[str]) -> Bools:
        return np.array([value not in known for value in self.values], dtype=bool)


def known_values(model: Model) -> dict[str, set[str]]:
    """For each category or text column, the values that a model saw in training."""
    if isinstance(model, Bayes):
        tallies = {each.name: each.frequencies.tally for each in model.categories}
        tallies |= {each.name: each.frequencies.tally for each in model.texts}
        known = {name: set(compress(each.values, each.seen.tolist())) for name, each in tallies.items()}
    else:
        known = {name: set(values) for name, values in model.features.values.items()}
        for name, value in model.features.baselines.items():
            known[name].add(value)
    return known


def skipped_by(model: Model, table: Table) -> list[str]:
    """Notes on the values that gave a model no evidence about a table's rows."""
    known = known_values(model)
    return list(_notes(table, model.settings, lambda name, column: column.outside(known[name])))


def skipped_in(split: Split, settings: Settings) -> list[str]:
    """The same for the rows of each fold. The folds' models are gone, but the split says what they saw."""

    def unseen(name: str, column: _Column) -> Bools:
        if len(split) == 1:
            learnt = _column(split.learnt, name, settings)
            return column.outside(set(compress(learnt.values, learnt.times.tolist())))
        # Only a value whose every occurrence is in one fold is new to that fold's model.
        folds = split.fold[split.in_file_order][column.rows]
        somewhere = np.zeros(len(column.values), dtype=np.intp)
        somewhere[column.codes] = folds
        elsewhere = column.codes[somewhere[column.codes] != folds]
        return np.asarray(np.bincount(elsewhere, minlength=len(somewhere)) == 0)

    tested = split.tested(0) if len(split) == 1 else split.learnt
    return list(_notes(tested, settings, unseen))


def unanswered(predicted: Ints) -> list[str]:
    """A note on the rows that got no prediction, if any did."""
    if not (rows := int(np.count_nonzero(predicted == MISSING))):
        return []
    return [
        f"For {counted(rows, 'row')} every class got probability zero, so there is no answer. "
        "Any smoothing above 0 cures this."
    ]


def _column(table: Table, name: str, settings: Settings) -> _Column:
    place = table.names(table.columns[name]).index(name)
    if table.columns[name] == "text":
        bag = table.texts[place].bag(settings.word_rule)
        return _Column(bag.vocabulary, bag.rows, bag.words)
    rows = np.flatnonzero(table.codes[:, place] != MISSING)
    return _Column(table.levels[place], rows, table.codes[rows, place])


def _notes(table: Table, settings: Settings, unseen: Callable[[str, _Column], Bools]) -> Iterator[str]:
    numbers = _missing(table.names("number"), np.isnan(table.numbers))
    others = _missing(table.names("category"), table.codes == MISSING)
    for name, text in zip(table.names("text"), table.texts, strict=True):
        others |= _missing((name,), ~text.present[:, None])
    if settings.model == "bayes":
        others = numbers | others
    elif numbers:
        yield f"The training mean stood in for {_cells(numbers)}."
    if others:
        yield f"Skipped {_cells(others)}."
    for name in (*table.names("category"), *table.names("text")):
        column = _column(table, name, settings)
        times = column.times * unseen(name, column)
        if new := np.flatnonzero(times).tolist():
            what = counted(int(times.sum()), "word" if table.columns[name] == "text" else "value")
            examples = listing((f'"{column.values[at]}"' for at in new), most=_EXAMPLES)
            yield f'Skipped {what} in "{shorten(name)}" that the model had not seen in training: {examples}.'


def _missing(names: tuple[str, ...], missing: Bools) -> dict[str, int]:
    counts = missing.sum(axis=0).tolist() if missing.any() else ()
    return {name: count for name, count in zip(names, counts, strict=False) if count}


def _cells(missing: dict[str, int]) -> str:
    places = listing(f'{count:,} in "{name}"' for name, count in missing.items())
    return f"{counted(sum(missing.values()), 'missing cell')}: {places}"
