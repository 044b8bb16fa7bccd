"""Choosing what to open, from any pane, and what happens if it will not open."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from tuiwb.data.catalogue import catalogue
from tuiwb.scene.browse import Generate
from tuiwb.scene.revising import PASTED, clusters_of, generating
from tuiwb.scene.scene import Scene
from tuiwb.tui.dialogs import data as data_forms
from tuiwb.tui.dialogs.base import Choice, Choose, Dialog
from tuiwb.tui.dialogs.picker import Picker
from tuiwb.tui.dialogs.saving import unless_unsaved

if TYPE_CHECKING:
    from tuiwb.tui.app import Workbench

_WAYS = {
    "open_file": ("A file...", "CSV, Excel, ARFF, JSON, or a folder for each class"),
    "paste_table": ("Paste a table...", "Your own homework, typed or from a spreadsheet"),
    "generate": ("Generate...", "Made-up clusters, to see what spread and overlap do"),
}


class OpenData(Choose):
    """The built-in datasets, and an action for each other way to get data that this user is allowed."""

    def __init__(self, workbench: "Workbench") -> None:
        super().__init__("Open data", [])
        self.workbench = workbench
        offered = [source for source in workbench.offered if source not in catalogue()]
        named = [Choice(Path(each).name, "Offered by the server", self._opener(each)) for each in offered]
        named += [
            Choice(name, entry.about, self._opener(name), f"{entry.about}. Source: {entry.credit}")
            for name, entry in catalogue().items()
        ]
        ways = [
            Choice(*words, getattr(self, f"action_{action}"))
            for action, words in _WAYS.items()
            if workbench.allows(self, action)
        ]
        self.choices = self.matching = [*ways, *named]
        here = [*offered, *catalogue()]
        self.cursor = len(ways) + here.index(workbench.wanted.data) if workbench.wanted.data in here else 0

    def _opener(self, source: str) -> Callable[[], None]:
        return partial(unless_unsaved, self.workbench, partial(open_source, self.workbench, source))

    def action_open_file(self) -> None:
        pick_file(self.workbench)

    def action_paste_table(self) -> None:
        paste_table(self.workbench)

    def action_generate(self) -> None:
        generate(self.workbench)


def choose_data(workbench: "Workbench") -> Choose:
    return OpenData(workbench)


def pick_file(workbench: "Workbench", typed: str = "") -> None:
    def chosen(path: Path) -> None:
        unless_unsaved(workbench, lambda: open_source(workbench, str(path)))

    scene = workbench.wanted
    beside = Path(scene.data).parent if scene.table is None else Path()
    workbench.push_screen(Picker(beside, chosen, typed))


def open_source(workbench: "Workbench", source: str) -> None:
    workbench.results.read_again(source)
    _read(workbench, workbench.wanted.opening(source))


def overrule(workbench: "Workbench", scene: Scene, error: str = "") -> Dialog:
    """The form that overrules the guesses about a file: the open one, or one that was just refused."""

    def read(again: Scene) -> None:
        if scene.edits and not again.edits:
            workbench.call_later(unless_unsaved, workbench, lambda: _read(workbench, again))
        else:
            _read(workbench, again)

    return data_forms.reading_form(scene, read, error)


def _read(workbench: "Workbench", scene: Scene) -> None:
    _attempt(workbench, scene, partial(overrule, workbench, scene))


def paste_table(workbench: "Workbench", text: str = "") -> None:
    """Open text as a table or, without any, ask for some. Text that is refused comes back to be put right."""
    from tuiwb.tui.dialogs.pasting import PasteTable  # Textual's text area is slow to import

    def read(table: str) -> None:
        scene = workbench.wanted.opening(PASTED, table).but(pane="data")
        unless_unsaved(workbench, lambda: _attempt(workbench, scene, partial(PasteTable, read, table)))

    if "\n" in text.strip() and len(text) <= PasteTable.LONGEST:
        read(text)
    else:
        workbench.push_screen(PasteTable(read, text))


def generate(workbench: "Workbench") -> None:
    def make(clusters: Generate) -> None:
        again = partial(data_forms.clusters_form, clusters, make)
        attempt = partial(_attempt, workbench, generating(workbench.wanted, clusters), again)
        workbench.call_later(unless_unsaved, workbench, attempt)  # once the form has closed

    workbench.push_screen(data_forms.clusters_form(clusters_of(workbench.wanted) or Generate(), make))


def _attempt(workbench: "Workbench", scene: Scene, again: Callable[[str], Dialog]) -> None:
    """Go to other data. If it is refused, a dialog says why and offers another try."""

    async def watch() -> None:
        for worker in [each for each in workbench.workers if each.node is workbench.stage]:
            await worker.wait()
        if (refusal := workbench.results.refusal) and refusal[0] == scene.source:
            workbench.say("")
            workbench.push_screen(again(refusal[1]))

    workbench.results.refusal = None
    workbench.show(scene)
    workbench.run_worker(watch())
