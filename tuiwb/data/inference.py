"""Makes every guess about a training file, and says what it guessed."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from tuiwb.core.errors import InputError, listing, shorten
from tuiwb.core.progress import report
from tuiwb.core.table import MISSING
from tuiwb.data.cells import Cells
from tuiwb.data.conversion import coded
from tuiwb.data.options import Reading, find
from tuiwb.data.profile import Profile
from tuiwb.data.schema import Column, Role, Schema
from tuiwb.data.sheet import Sheet
from tuiwb.data.target import check_target, guess_target
from tuiwb.data.values import TARGET_NAMES, UNKNOWN, is_missing_number, key, number

ASKED = "asked for"
_EMPTY = "empty"
_RECODED_ROWS = 50
_FEW_TO_OFFER = 10


def infer(sheet: Sheet, reading: Reading, cells: Mapping[str, Cells]) -> tuple[Schema, list[str]]:
    guesses = _Guesses(sheet, reading, cells)
    schema = Schema(tuple(map(guesses.column, guesses.profiles)))
    return schema, guesses.notes(schema)


class _Guesses:
    def __init__(self, sheet: Sheet, reading: Reading, cells: Mapping[str, Cells]) -> None:
        self._reading, self._rows = reading, sheet.cells.height
        names = list(cells)
        asked = (*(sheet.entry.reading.kinds if sheet.entry else ()), *reading.kinds)
        kinds = {find("column", name, names): kind for name, kind in asked}
        self.profiles = [
            Profile(cells[name], sheet.declared.get(name), kinds.get(name), name in sheet.unnamed)
            for name in names
        ]
        self._roles = _given_roles(reading, names)
        self._reasons = {name: ASKED for name, role in self._roles.items() if role == "ignored"}
        self._merged: dict[str, list[str]] = {}
        self._choose_formats(semicolons=sheet.how.get("separator") == "semicolon")
        self._na_is_missing = any(
            each.holds_numbers and "NA" in each.cells.non_numbers(each.thousands) for each in self.profiles
        )
        free = [each for each in self.profiles if each.name not in self._roles]
        for at, each in enumerate(free):
            report("Finding the kinds of column", at / len(free))
            if not each.given and (reason := _reason_to_leave_out(each, self._rows)):
                self._reasons[each.name] = reason
        self._target = self._choose_target(free)
        features = [each for each in free if each is not self._target]
        self._leave_out_recodings(features)
        self._keep_one(features)

    def _choose_formats(self, semicolons: bool) -> None:
        if decimal := self._reading.decimal:
            for each in self.profiles:
                each.thousands = "," if decimal == "." else "."
            return
        decimal_commas = any("decimal" in each.commas for each in self.profiles)
        for each in self.profiles:
            each.choose_thousands(semicolons, decimal_commas)

    def _choose_target(self, free: Sequence[Profile]) -> Profile | None:
        target = next((each for each in self.profiles if self._roles.get(each.name) == "target"), None)
        # One column alone is something to predict from, or to look at.
        if target is None and len(free) > 1:
            target = guess_target([each for each in free if each.name not in self._reasons])
        if target:
            check_target(target)
            self._roles[target.name] = "target"
        return target

    def _leave_out_recodings(self, features: Iterable[Profile]) -> None:
        if self._target is None or self._rows < _RECODED_ROWS:
            return
        classes, labels = coded(self.column(self._target), self._target.cells)
        known = labels != MISSING
        labels = labels[known]
        if len(classes) < 2 or len(labels) < _RECODED_ROWS:
            return
        for each in features:
            if each.given or each.name in self._reasons or not each.can_be_class:
                continue
            if len({key(text) for text in each.cells.counts}) <= len(classes) + 1:
                values, codes = coded(self._spelt(each, "category"), each.cells)
                value_of_class = np.empty(len(classes), codes.dtype)
                value_of_class[labels] = codes[known]
                one_to_one = len(set(value_of_class) - {MISSING}) == len(classes)
                if values and one_to_one and (value_of_class[labels] == codes[known]).all():
                    self._reasons[each.name] = "the target in other words"

    def _keep_one(self, features: Sequence[Profile]) -> None:
        """The only usable column is never left out."""
        if all(each.name in self._reasons for each in features):
            if usable := [each for each in features if self._reasons[each.name] != _EMPTY]:
                del self._reasons[
                    min(usable, key=lambda each: (each.is_named_as_identifier, each.holds_dates)).name
                ]

    def column(self, profile: Profile) -> Column:
        if reason := self._reasons.get(profile.name):
            return Column(profile.name, "ignored", reason)
        role = self._roles.get(profile.name, profile.kind)
        if role in ("number", "weight"):
            return Column(profile.name, role, thousands=profile.thousands)
        if role == "text":
            return Column(profile.name, role, missing=("NA",) * self._na_is_missing)
        return self._spelt(profile, role)

    def _spelt(self, profile: Profile, role: Role) -> Column:
        marks = {"NA"} if self._na_is_missing else set()
        if profile.holds_numbers and profile.declared != "category":
            marks |= set(filter(is_missing_number, profile.cells.counts)) - {UNKNOWN}
        missing = tuple(sorted(marks))
        values, keep_case, self._merged[profile.name] = profile.spellings(missing, self._reading.keep_case)
        return Column(profile.name, role, values=values, missing=missing, keep_case=keep_case)

    def notes(self, schema: Schema) -> list[str]:
        """A sentence for each kind of guess, with the columns that it was made for and the option against it."""
        found = defaultdict(list)
        for profile, column in zip(self.profiles, schema.columns, strict=True):
            for sentence, example in self._remarks(profile, column):
                found[sentence].append(
                    f'"{shorten(column.name, 40)}"' + (f" ({shorten(example, 36)})" if example else "")
                )
        notes = [sentence.format(listing(columns)) for sentence, columns in found.items()]
        if self._target is None:
            notes.append("No column was found that holds classes. Name the one to predict with --target.")
        elif self._reading.target is None and key(self._target.name) not in TARGET_NAMES:
            if [column for column in schema.columns if column.role not in ("ignored", "weight")][
                -1
            ].role != "target":
                notes.append(
                    f'"{shorten(self._target.name)}" is taken as the target. For another, use --target.'
                )
        return notes

    def _remarks(self, profile: Profile, column: Column) -> Iterable[tuple[str, str]]:
        if column.role == "ignored" and column.reason != ASKED:
            yield f"Left out as {column.reason}: {{}}. To use such a column, give it a --kind.", ""
        if column.role in ("number", "weight") and profile.in_doubt:
            yield _IN_DOUBT[column.thousands], ""
        if column.role == "number" and not profile.given and not profile.declared:
            if 1 < (profile.whole_values or 0) <= min(_FEW_TO_OFFER, self._rows // 3):
                yield (
                    "Only a few whole numbers occur in {}. If they are codes, say --kind COLUMN=category.",
                    "",
                )
        if column.role in ("category", "target"):
            if merged := self._merged[column.name]:
                yield _MERGED, f"{merged[0]} is {column.value(merged[0])}"
            if twin := _with_stray_punctuation(column.values):
                yield (
                    "Values that differ only in a final mark are kept apart in {}. If they are one, mend the file.",
                    twin,
                )
        guessed = not (profile.given or profile.declared or column.reason in (ASKED, "dates"))
        if guessed and column.role != "target" and (word := _word_among_numbers(profile)):
            yield (
                "Too many cells are not plain numbers for {} to be read as numbers. Mend them, or say --kind COLUMN=number.",
                word,
            )


_MERGED = (
    "Spellings that differ only in letter case are one value in {}. To keep them apart, say --keep-case."
)
_IN_DOUBT = {
    ",": "In {}, the comma groups thousands: 1,234 is 1234. If it is decimal, say --decimal ,",
    "": "In {}, the comma is decimal: 1,234 is 1.234. If it groups thousands, say --decimal .",
    ".": "In {}, the point groups thousands: 1.234 is 1234. If it is decimal, say --decimal .",
}


def _given_roles(reading: Reading, names: Sequence[str]) -> dict[str, Role]:
    asked: list[tuple[str | None, Role]] = [(reading.target, "target"), (reading.weight, "weight")]
    asked += [(name, "ignored") for name in reading.ignore]
    roles: dict[str, Role] = {}
    for given, role in asked:
        if given is not None and roles.setdefault(name := find("column", given, names), role) != role:
            also = "the weight" if role == "weight" else "ignored"
            raise InputError(
                f'"{shorten(name)}" cannot be both the {roles[name]} and {also}. Drop one of the options.'
            )
    return roles


def _reason_to_leave_out(profile: Profile, rows: int) -> str | None:
    if profile.is_empty or (profile.unnamed and 10 * profile.cells.filled <= rows):
        return _EMPTY
    if profile.holds_dates:
        return "dates"
    return "an identifier" if profile.is_identifier else None


def _with_stray_punctuation(values: Sequence[str]) -> str | None:
    known = set(values)
    return next((value for value in values if value[-1] in ".,;。" and value[:-1] in known), None)


def _word_among_numbers(profile: Profile) -> str | None:
    """A cell that spoils a column which looks meant to be numbers, as "12 kg" does."""
    if (
        profile.kind == "number"
        or profile.share(re.compile(r"\W{0,2}\d[\d.,]*\s?[^\d\s]{0,8}").fullmatch) <= 0.5
    ):
        return None
    words = [text for text in profile.cells.sample if number(text) is None and not is_missing_number(text)]
    return words[0] if words and len(profile.cells.sample) > 3 else None
