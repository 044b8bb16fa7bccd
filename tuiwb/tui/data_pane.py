"""The Data pane: the open table."""

from textual.geometry import Size

from tuiwb.render.document import Grid, Line
from tuiwb.render.terminal import layout
from tuiwb.scene.results import Results
from tuiwb.scene.scene import Scene
from tuiwb.tui.pane import Pane
from tuiwb.tui.view import Page


class DataPane(Pane[list[Line]]):
    def compute(self, scene: Scene, results: Results, room: Size) -> list[Line]:
        sheet = results.dataset(scene).sheet
        names = sheet.cells.columns[:8]
        rows = [[sheet.cell(row, name) for name in names] for row in range(min(len(sheet.cells), 100))]
        return layout([Grid(names, rows, "l")], room.width)

    def present(self, scene: Scene, result: list[Line]) -> None:
        self.query_one(Page).show(result)
