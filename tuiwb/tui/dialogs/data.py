"""The Data pane's forms. Each checks what was typed, and hands back a value."""

from collections.abc import Callable, Mapping
from typing import Literal

from msgspec.structs import replace

from tuiwb.core.errors import InputError, shorten
from tuiwb.data.dataset import Dataset
from tuiwb.data.options import Reading
from tuiwb.data.schema import Column, Role
from tuiwb.render.data.cells import role_name
from tuiwb.render.media.terminal import printable
from tuiwb.render.numbers import exact
from tuiwb.scene.browse import AddRow, Edit, Generate, SetCell
from tuiwb.scene.scene import Scene
from tuiwb.tui.dialogs.base import Choice, Choose, Field, Form, ask, parse_number, parse_whole

_GUESS = "guess"
_ROLES: dict[Role, tuple[str, str]] = {
    "number": ("number", "A measurement: each class gets a bell curve"),
    "category": ("category", "One of a few values: each is counted"),
    "text": ("text", "Sentences: each word is counted"),
    "weight": ("weight", "How many copies of itself each row counts as"),
    "ignored": ("left out", "No model uses it"),
}
_SEPARATORS = _GUESS, "comma", "semicolon", "tab", "bar", "space", "none"
_HEADERS = {_GUESS: None, "yes": True, "no": False}
_DECIMALS: dict[str, Literal[".", ","] | None] = {_GUESS: None, "point": ".", "comma": ","}
_CASES = {"no": False, "yes": True}


def choose_column(title: str, data: Dataset, current: str, then: Callable[[str], object]) -> Choose:
    def choice(column: Column) -> Choice:
        return Choice(column.name, role_name(column).text, lambda: then(column.name))

    return Choose(title, list(map(choice, data.schema.columns)), current)


def choose_role(column: Column, then: Callable[[Role], object]) -> Choose:
    def choice(role: Role) -> Choice:
        return Choice(*_ROLES[role], lambda: then(role))

    return Choose(f"What is {shorten(column.name)}?", list(map(choice, _ROLES)), role_name(column).text)


def cell_form(data: Dataset, row: int, column: Column, then: Callable[[Edit], object]) -> Form:
    field = _field(data, row, column)._replace(name="")

    def submit(values: list[str]) -> None:
        if values[0] != field.value:
            then(SetCell(row, column.name, _checked(column, values[0])))

    return Form(f"{shorten(column.name)} in row {row:,}", [field], submit)


def new_row_form(data: Dataset, like: int, then: Callable[[Edit], object]) -> Form:
    columns = data.schema.columns
    fields = [_field(data, like, column) for column in columns]

    def submit(values: list[str]) -> None:
        if not any(values):
            raise InputError("Fill in one cell at least.")
        cells = (
            data.sheet.cell(like - 1, column.name) if value == field.value else _checked(column, value)
            for column, field, value in zip(columns, fields, values, strict=True)
        )
        then(AddRow(tuple(cells)))

    return Form(f"A new row, which starts as a copy of row {like:,}", fields, submit)


def _field(data: Dataset, row: int, column: Column) -> Field:
    value = printable(data.sheet.cell(row - 1, column.name)).strip()
    hints = {"number": "A number.", "category": "A value, old or new.", "target": "A class, old or new."}
    known = data.table.classes if column.role == "target" else column.values
    return Field(column.name, value, f"{hints.get(column.role, '')} Blank is missing.".strip(), known)


def _checked(column: Column, value: str) -> str:
    """A typed cell, spelt as its column is. A word among numbers would quietly change the column's kind."""
    if column.role != "number":
        return value
    column.number(value)
    return value.replace(".", ",") if column.thousands == "." and "," not in value else value


def search_form(data: Dataset, search: str, column: str, then: Callable[[str], object]) -> Form:
    example = f"{shorten(column, 20)}={shorten(data.sheet.cell(0, column), 12)}"
    hint = f"Text in any cell, or one column's whole value, as in {example}. Blank lists every row."
    return ask("List the rows that hold", then, search, hint)


def clusters_form(now: Generate, then: Callable[[Generate], object], error: str = "") -> Form:
    fields = [
        Field("rows", str(now.rows), "Shared equally among the classes."),
        Field("columns", str(now.columns), "The first two tell the classes apart best."),
        Field("classes", str(now.classes), "One round cluster for each."),
        Field(
            "spread",
            exact(now.spread),
            "Each cluster's standard deviation. The larger, the more they overlap.",
        ),
        Field("seed", str(now.seed), "Another seed gives other points."),
    ]

    def submit(values: list[str]) -> None:
        rows, columns, classes, spread, seed = values
        sizes = parse_whole("Rows", rows), parse_whole("Columns", columns), parse_whole("Classes", classes)
        then(Generate(*sizes, parse_number("The spread", spread), parse_whole("The seed", seed)))

    form = Form("Generate clusters", fields, submit)
    form.error = error
    return form


def reading_form(scene: Scene, then: Callable[[Scene], object], error: str = "") -> Form:
    now = scene.reading
    encodings = _GUESS, "utf-8", "windows-1252", "gb18030", "big5", "shift_jis", "utf-16"
    fields = [
        Field("encoding", now.encoding or _GUESS, "Change this if letters look wrong.", encodings),
        Field("separator", now.separator or _GUESS, "What stands between cells.", _SEPARATORS),
        _one_of("header", _HEADERS, now.header, "Whether the first row names the columns."),
        _one_of("decimal mark", _DECIMALS, now.decimal, "Whether a half is 0.5 or 0,5."),
        Field("sheet", now.sheet or "", "Of an Excel workbook. Blank is the first."),
        _one_of("keep case", _CASES, now.keep_case, 'Whether "Yes" and "yes" are two values.'),
        Field(
            "target", now.target or "", "The column with the classes, by name or position. Blank: guessed."
        ),
    ]

    def submit(values: list[str]) -> None:
        encoding, separator, header, decimal, sheet, keep_case, target = values
        for field, value in zip(fields[2:], values[2:], strict=True):
            if field.choices and value not in field.choices:
                raise InputError(f"The {field.name} setting is one of: {', '.join(field.choices)}.")
        layout = Reading(
            encoding=None if encoding in (_GUESS, "") else encoding,
            separator=None if separator in (_GUESS, "") else separator,
            header=_HEADERS[header],
            sheet=sheet or None,
        )
        # With other cells, the names and rows that choices and edits speak of are no longer the same.
        same = layout == Reading(
            encoding=now.encoding, separator=now.separator, header=now.header, sheet=now.sheet
        )
        base = scene if same else scene.opening(scene.data, scene.table).but(reading=layout)
        aim = target if same or error or target != now.target else ""
        rest = {"decimal": _DECIMALS[decimal], "keep_case": _CASES[keep_case], "target": aim or None}
        then(base.but(reading=replace(base.reading, **rest)))

    form = Form(
        "That did not open. Read it another way?" if error else "How to read the file", fields, submit
    )
    form.error = error
    return form


def _one_of(name: str, choices: Mapping[str, object], value: object, hint: str) -> Field:
    return Field(name, next(word for word, meant in choices.items() if meant == value), hint, tuple(choices))
