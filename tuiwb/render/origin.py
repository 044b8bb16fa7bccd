"""Where the open data came from, how it was read, and what has been done to it since."""

from tuiwb.core.errors import counted, listing, shorten
from tuiwb.data.dataset import Dataset
from tuiwb.render.document import GAP, Block, Document, Heading, Line, Paragraph, Span, key, notes
from tuiwb.render.numbers import exact
from tuiwb.render.summary import column_summary, how_it_was_read
from tuiwb.render.terminal import cut, line, spread
from tuiwb.scene.browse import AddRow, CopyColumn, DropRow, Edit, Generate, SetCell
from tuiwb.scene.revising import clusters_of, undoable
from tuiwb.scene.scene import Scene


def origin_line(scene: Scene, data: Dataset, width: int) -> Line:
    about = Span(_about(scene, data), "dim", pick="view('file')")
    if not data.notes:
        return cut(line(about), width)
    return spread(
        about, Span(f"{counted(len(data.notes), 'note')}: see file", "warn", pick=about.pick), width
    )


def _about(scene: Scene, data: Dataset) -> str:
    if clusters := clusters_of(scene):
        return describe(clusters)
    if data.entry:
        return data.entry.about
    how = dict(data.sheet.how)
    kind = how.pop("format", "text")
    header = [] if data.sheet.has_header or not how.keys() & {"separator", "sheet"} else ["no header"]
    return ", ".join([f"Read as {kind}", *(f"{what} {found}" for what, found in how.items()), *header])


def origin(scene: Scene, data: Dataset) -> Document:
    made = clusters_of(scene)
    blocks: list[Block] = [GAP, Heading(data.name)]
    blocks += [Paragraph(describe(made))] if made else how_it_was_read(data)
    if not made and not data.entry:
        keys = [key("r"), " overrules how it was read, ", key("t"), " the target, and in the table "]
        blocks += [
            GAP,
            Paragraph(["Here, keys stand for the options: ", *keys, key("k"), " a column's kind."]),
        ]
    blocks += notes(data.notes)
    if edits := undoable(scene):
        blocks += [GAP, Heading("Edits, which are in no file until they are saved")]
        blocks += [Paragraph(f"{at}. {describe(edit)}") for at, edit in enumerate(edits, start=1)]
    return [*blocks, GAP, *column_summary(data)]


def describe(edit: Edit) -> str:
    match edit:
        case SetCell(row, column, value):
            return f'Set {shorten(column)} in row {row:,} to "{shorten(value)}".'
        case AddRow(values):
            return f"Added the row {listing(value or '?' for value in values)}."
        case DropRow(row):
            return f"Dropped row {row:,}."
        case CopyColumn(column, name):
            return f"Copied the column {shorten(column)} as {shorten(name)}."
        case Generate(_, _, classes, sd, seed):
            return f"Made-up data: {classes:,} round Gaussian clusters, spread {exact(sd)}, seed {seed}."
