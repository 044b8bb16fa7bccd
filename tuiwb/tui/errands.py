"""Work that leaves the scene as it is, such as marking or exporting, done off the event loop."""

import asyncio
from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

from tuiwb.core.errors import InputError
from tuiwb.core.progress import watching

if TYPE_CHECKING:
    from tuiwb.tui.app import Workbench

T = TypeVar("T")


def errand(workbench: "Workbench", doing: str, work: Callable[[], T], then: Callable[[T], object]) -> None:
    """Run `work` in a thread, and hand its result to `then`. An InputError becomes a message."""

    def watch(_doing: str, _share: float | None) -> None:
        if not workbench.is_running:
            raise InputError("The workbench has closed.")
        workbench.check_work()

    async def run() -> None:
        try:
            with watching(watch):
                result = await asyncio.to_thread(work)
        except InputError as error:
            workbench.say(str(error), "bad")
        else:
            workbench.say("")
            then(result)

    workbench.say(f"{doing}...")
    workbench.run_worker(run())
