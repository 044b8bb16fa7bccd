"""What follows from a scene: its data, model and explanation, each worked out once."""

from collections import OrderedDict, defaultdict
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from msgspec.structs import replace

from tuiwb.core import models
from tuiwb.core.explanation import Explanation
from tuiwb.data.dataset import Dataset, interpret
from tuiwb.data.options import Query
from tuiwb.data.sheet import Sheet, read, read_text
from tuiwb.scene.scene import Scene

T = TypeVar("T")


class Results:
    """Remembers the latest results of each sort. Work that fails or is cancelled replaces nothing."""

    def __init__(self) -> None:
        self._kept: defaultdict[str, OrderedDict[Hashable, Any]] = defaultdict(OrderedDict)

    def remember(self, sort: str, key: Hashable, work: Callable[[], T], keep: int = 1) -> T:
        """The result of `work`, which depends on `key` alone."""
        kept = self._kept[sort]
        result: T = kept[key] if key in kept else work()
        kept[key] = result
        kept.move_to_end(key)
        while len(kept) > keep:
            kept.popitem(last=False)
        return result

    def sheet(self, scene: Scene) -> Sheet:
        """The cells as they were read. Choosing another target or kind does not read the file again."""
        reading = replace(scene.reading, target=None, ignore=(), kinds=(), weight=None, keep_case=False)

        def work() -> Sheet:
            return (
                read(scene.data, reading)
                if scene.table is None
                else read_text(scene.table, scene.data, reading)
            )

        # Two are kept, so that a file which reads but is then refused leaves the open one in memory.
        return self.remember("sheet", (scene.data, scene.table, reading), work, keep=2)

    def dataset(self, scene: Scene) -> Dataset:
        return self.remember("dataset", scene.source, lambda: interpret(self.sheet(scene), scene.reading))

    def model(self, scene: Scene) -> models.Model:
        table = self.dataset(scene).table
        return self.remember(
            "model", (table, scene.settings), lambda: models.fit(table, scene.settings), keep=2
        )

    def query(self, scene: Scene) -> Query:
        """The scene's own query; or else the book's, while the data is the book's; or else row 1."""
        if scene.query is not None:
            return scene.query
        entry = self.dataset(scene).entry
        fits = entry and entry.book and scene.reading == Scene().reading
        return entry.book.query if entry and entry.book and fits else Query(row=1)

    def explanation(self, scene: Scene) -> Explanation:
        model, query = self.model(scene), self.query(scene)
        return self.remember(
            "explanation", (model, query), lambda: model.explain(self.dataset(scene).query(query))
        )
