"""Which keys to tell the user of. The footer, the help and the palette all come from the bindings."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from textual.app import SystemCommand
from textual.binding import Binding, BindingType
from textual.dom import DOMNode

from tuiwb.tui.chrome import key_name

if TYPE_CHECKING:
    from tuiwb.tui.app import Workbench


def working_now(workbench: "Workbench") -> list[Binding]:
    """For the footer: a key for each action that works, in the pane's own order and then the workbench's."""
    stage = workbench.stage
    active = stage.screen.active_bindings.values() if stage.is_attached else ()
    working = {(node, each.action): each for node, each, enabled, _ in active if enabled and each.show}
    declared = getattr(stage.pane, "BINDINGS", [])
    return sorted(
        (each for (node, _), each in working.items() if _is_allowed(workbench, node, each)),
        key=lambda each: declared.index(each) if each in declared else len(declared) * bool(each.tooltip),
    )


def described(workbench: "Workbench", node: DOMNode) -> list[Binding]:
    """For the help: the keys of a pane, or of the workbench, that have a line on what they do."""
    declared: list[BindingType] = getattr(node, "BINDINGS", [])
    every = Binding.make_bindings(declared)
    relevant = (each for each in every if workbench.wanted.lesson or not each.action.startswith("lesson_"))
    return [each for each in relevant if each.tooltip and _is_allowed(workbench, node, each)]


def commands(workbench: "Workbench") -> Iterator[SystemCommand]:
    """For the palette: each described action, under the first of its keys."""
    for node in filter(None, (workbench.stage.pane, workbench)):
        for binding in {each.action: each for each in reversed(described(workbench, node))}.values():
            target, name, parameters = workbench._parse_action(binding.action, node)
            if name != "command_palette" and (target is workbench or target.check_action(name, parameters)):
                run = partial(workbench.run_action, binding.action, node)
                yield SystemCommand(binding.tooltip, f"Key: {key_name(binding)}", run)


def _is_allowed(workbench: "Workbench", node: DOMNode, binding: Binding) -> bool:
    target, name, _ = workbench._parse_action(binding.action, node)
    return workbench.allows(target, name)
