"""Choosing what to open."""

from functools import partial
from typing import TYPE_CHECKING

from tuiwb.data.catalogue import catalogue
from tuiwb.tui.dialogs import Choice, Choose

if TYPE_CHECKING:
    from tuiwb.tui.app import Workbench


def choose_data(workbench: "Workbench") -> Choose:
    scene = workbench.wanted
    choices = [
        Choice(name, entry.about, partial(workbench.show, scene.opening(name)))
        for name, entry in catalogue().items()
    ]
    return Choose("Open", choices, scene.data)
