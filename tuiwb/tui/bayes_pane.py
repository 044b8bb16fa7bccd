"""The Bayes pane: one prediction, a step at a time."""

from typing import ClassVar, NamedTuple

from textual.binding import Binding, BindingType
from textual.geometry import Size

from tuiwb.data.dataset import Dataset
from tuiwb.data.options import Query
from tuiwb.render import report
from tuiwb.render.behind import behind
from tuiwb.render.document import GAP, Block, Document, Line, Paragraph, Picture, Span
from tuiwb.render.query import asked, book_line, book_of, book_settings
from tuiwb.render.stepper import step_heading, step_screen
from tuiwb.render.steps import Working
from tuiwb.render.terminal import layout, spread
from tuiwb.render.working import describe
from tuiwb.scene.results import Results
from tuiwb.scene.scene import LAST, BayesView, Scene
from tuiwb.tui import forms
from tuiwb.tui.pane import Pane
from tuiwb.tui.view import Page, View

_MOST_VALUES = 300  # of one column, in the model's tables


class Shown(NamedTuple):
    lines: list[Line]
    data: Dataset
    query: Query
    working: Working


class BayesPane(Pane[Shown]):
    ABOUT = (
        "This pane works out one prediction the way you would on paper. The query is the thing to be classified: "
        "a row of the data, or values that you type.",
        "Each class starts with its prior, its share of the rows. Each column then multiplies that by a "
        "likelihood: how usual the query's value is within the class. Multiplying is what is naive: it takes the "
        "columns to be independent once the class is known. Dividing the products by their total gives the "
        "posterior, and the largest posterior is the prediction.",
        "The belief is what the posterior would be if the columns so far were all there was.",
    )
    FITS = "tennis"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("right", "step(1)", "step", key_display="← →", tooltip="Go one step back or forwards"),
        Binding("left", "step(-1)", show=False),
        Binding("space", "step(1)", show=False),
        Binding("home", "go(0)", show=False, tooltip="Go to the first step"),
        Binding("end", f"go({LAST})", show=False, tooltip="Go to the result"),
        Binding("escape", "back", "back to the steps"),
        Binding("enter", "view('rows')", "rows", tooltip="Show the rows behind this step"),
        Binding("e", "edit", "edit query", tooltip="Change the query's values"),
        Binding("o", "options", "options", tooltip="Change smoothing, variance, the prior or the model"),
        Binding("l", "logs", "logs", tooltip="Switch between products and logarithms"),
        Binding("m", "view('model')", "model", tooltip="Show the whole model as tables"),
        Binding("r", "row", "row", tooltip="Explain a row of the data, by its number"),
        Binding("n", "next_row(1)", show=False, tooltip="Explain the next row"),
        Binding("p", "next_row(-1)", show=False, tooltip="Explain the previous row"),
        Binding("c", "convention", "convention", tooltip="Follow a book's or a tool's convention"),
        Binding("b", "book", show=False, tooltip="Reproduce the book's example, on a textbook dataset"),
    ]

    def compute(self, scene: Scene, results: Results, room: Size) -> Shown:
        data, query = results.dataset(scene), results.query(scene)
        explanation, ascii = results.explanation(scene), self.workbench.ascii
        working = results.remember(
            "working", (explanation, scene.logs), lambda: Working(explanation, scene.logs, data.table, ascii)
        )
        position = working.position(scene.step)
        document: Document
        if scene.view == "model":
            document = report.model(scene, results, _MOST_VALUES)
        elif scene.view == "rows":
            heading = Paragraph([step_heading(working, position), "These are the rows behind it."])
            document = [heading, *behind(working, working.steps[position], data, room.width)]
        else:
            top = _top(scene, data, query, room)
            document = [
                *top,
                *step_screen(working, position, room.width, room.height - len(layout(top, room.width))),
            ]
        return Shown(layout(document, room.width), data, query, working)

    def present(self, scene: Scene, result: Shown) -> None:
        self.query_one(Page).show(result.lines, place=(scene.source, scene.view, scene.step))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        view, shown = self.scene.view, self.result
        match action:
            case "step" | "go":
                return view in ("steps", "rows")
            case "back":
                return view != "steps"
            case "view":
                return parameters != ("rows",) or view in ("steps", "rows")
            case "logs":
                return self.scene.settings.model == "bayes" and view != "rows"
            case "book":
                return shown is not None and book_of(shown.data) is not None
            case "edit":
                return shown is not None and bool(shown.data.table.columns) and view != "model"
        return shown is not None

    def action_step(self, by: int) -> None:
        step = self.scene.step
        if self.result:
            working = self.result.working
            self.change(step=working.position(max(working.position(step) + by, 0)))
        elif step != LAST:
            self.change(step=max(step + by, 0))

    def action_go(self, step: int) -> None:
        self.change(step=step)

    def on_view_picked(self, event: View.Picked) -> None:
        self.action_go(int(event.pick))
        if event.double and self.result:
            self._edit(self.result, int(event.pick))

    def action_view(self, view: BayesView) -> None:
        self.change(view="steps" if self.scene.view == view else view)

    def action_back(self) -> None:
        self.change(view="steps")

    def action_logs(self) -> None:
        self.change(logs=not self.scene.logs)

    def action_edit(self) -> None:
        if self.result:
            self._edit(self.result, self.scene.step)

    def _edit(self, shown: Shown, step: int) -> None:
        working = shown.working
        step_there = working.steps[working.position(step)]
        column = working.term(step_there).column if step_there.kind == "term" else ""
        self.app.push_screen(forms.query_form(self.workbench, shown.data, shown.query, column))

    def action_row(self) -> None:
        if self.result:
            self.app.push_screen(forms.row_form(self.workbench, self.result.data))

    def action_next_row(self, by: int) -> None:
        if self.result:
            row = (self.scene.query or self.result.query).row
            self.change(query=Query(row=(row - 1 + by) % len(self.result.data.table) + 1 if row else 1))

    def action_options(self) -> None:
        if self.result:
            self.app.push_screen(forms.settings_form(self.workbench, self.result.data.table.classes))

    def action_convention(self) -> None:
        self.app.push_screen(forms.choose_convention(self.workbench))

    def action_book(self) -> None:
        if self.result and (book := book_of(self.result.data)):
            self.change(query=book.query, settings=book_settings(book), step=LAST, logs=False, view="steps")


def _top(scene: Scene, data: Dataset, query: Query, room: Size) -> Document:
    """The query and the settings and, on the book's own example, the book's answer."""
    book = book_of(data)
    as_in_book = book and query == book.query and not scene.edits and scene.reading == Scene().reading
    what = "the book's example" if as_in_book and not query.row else asked(data, query)
    model = "logistic regression" if scene.settings.model == "logistic" else ""
    settings = ", ".join(filter(None, (model, describe(scene.settings, data.table.columns.values()))))
    left = [Span("Query: ", "bold", pick="key:e"), Span(what, pick="key:e")]
    blocks: list[Block] = [Picture([spread(left, Span(settings, "dim", pick="key:o"), room.width)])]
    if book and as_in_book:
        blocks.append(Paragraph(book_line(book, scene.settings == book_settings(book))))
    return [*blocks, GAP] if room.height > 26 or not data.table.names("number") else blocks
