"""Saving the open table, with its edits, as a CSV or JSON file."""

import re
from pathlib import Path

import polars as pl
from msgspec.structs import replace

from tuiwb.data.dataset import Dataset
from tuiwb.data.formats.grid import as_text
from tuiwb.data.writing import as_csv, write_file
from tuiwb.scene.profile import typed
from tuiwb.scene.revising import PASTED
from tuiwb.scene.scene import Scene

_GUARDED = re.compile(r"""(^|,)"?'[=+\-@]""", re.MULTILINE)


def suggested_name(scene: Scene, data: Dataset) -> str:
    """A name beside the open file, and never its own."""
    place = Path("table" if scene.data in (PASTED, "-") else scene.data)
    ending = "" if scene.table is not None else "-edited" if scene.edits else "-copy"
    return str(place.parent / f"{place.stem}{ending}.csv")


def save(data: Dataset, path: str, overwrite: bool) -> str:
    """Write the table, and say how the file will look to other programs, if that differs."""
    cells = data.sheet.cells.with_columns(_plain(data, name) for name in data.table.names("number"))
    text = cells.write_json() if _is_json(path) else as_csv(cells)
    write_file(path, text, overwrite=overwrite)
    if _is_json(path) or "'" not in text or not _GUARDED.search(text):
        return ""
    return "So that a spreadsheet will not run them, cells that began with = + - or @ now begin with ' there."


def _is_json(path: str) -> bool:
    return Path(path).suffix.lower() == ".json"


def _plain(data: Dataset, name: str) -> pl.Series:
    """A number column, spelt so as to mean the same in any file: between commas, 1,234 is no fraction."""
    cells, numbers = data.sheet.cells[name], pl.Series(name, typed(data, name), nan_to_null=True)
    if cells.dtype != pl.String:
        return as_text(cells) if cells.is_nan().any() else cells
    respelt = numbers.is_not_null() & cells.cast(pl.Float64, strict=False).ne_missing(numbers)
    return as_text(numbers).zip_with(respelt, cells)


def saved(scene: Scene, data: Dataset, path: str) -> Scene:
    """The same scene on the file that was saved, so that nothing is left unsaved."""
    told = {*dict(data.entry.reading.kinds if data.entry else ()), *data.sheet.declared}
    kinds = {name: kind for name, kind in data.table.columns.items() if name in told}
    reading = replace(
        scene.reading,
        target=data.schema.target,
        kinds=tuple((kinds | dict(scene.reading.kinds)).items()),
        encoding=None,
        separator=None if _is_json(path) else "comma",
        decimal=None,
        header=True,
        sheet=None,
    )
    return scene.but(data=path, table=None, edits=(), reading=reading)
