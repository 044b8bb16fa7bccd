"""The Typer application, and a way for commands to share groups of options."""

import inspect
from collections.abc import Callable
from typing import Annotated, Any, NamedTuple, get_args

import typer

from tuiwb import __version__

app = typer.Typer(
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["--help", "-h"]},
)
COMMANDS: list[str] = []


class Group(NamedTuple):
    """Marks a parameter that is built from several options: those that `build` takes."""

    build: Callable[..., object]


def _general(
    seed: Annotated[int, typer.Option(hidden=True)] = 0,
    ascii: Annotated[bool, typer.Option("--ascii", hidden=True)] = False,
) -> None:
    """What a script may pass to any command, even one that draws nothing or has nothing random in it."""


def command(function: Callable[..., int | None]) -> Callable[..., int | None]:
    """Add a command, named as the function is, in which each `Group` parameter stands for its options."""
    parameters: dict[str, inspect.Parameter] = {}
    groups: dict[str, tuple[Group, list[str]]] = {}
    for name, parameter in inspect.signature(function).parameters.items():
        if isinstance(group := (None, *get_args(parameter.annotation))[-1], Group):
            options = inspect.signature(group.build).parameters
            groups[name] = group, list(options)
            parameters |= options
        else:
            parameters[name] = parameter

    idle = {
        name: each for name, each in inspect.signature(_general).parameters.items() if name not in parameters
    }
    parameters |= idle

    def run(**given: Any) -> int | None:
        given = {name: value for name, value in given.items() if name not in idle}
        built = {name: group.build(*map(given.pop, options)) for name, (group, options) in groups.items()}
        return function(**given, **built)

    signature = inspect.Signature([each.replace(kind=each.KEYWORD_ONLY) for each in parameters.values()])
    run.__signature__ = signature  # type: ignore[attr-defined]
    run.__annotations__ = {name: each.annotation for name, each in parameters.items()}
    COMMANDS.append(function.__name__.rstrip("_"))
    app.command(COMMANDS[-1], help=function.__doc__, short_help=(function.__doc__ or "").split("\n")[0])(run)
    app.registered_commands.sort(key=lambda each: str(each.name))
    return function


def _version(asked: bool) -> None:
    if asked:
        print(f"tuiwb {__version__}")
        raise typer.Exit


@app.callback()
def _about(
    version: Annotated[bool, typer.Option("--version", callback=_version, help="Print the version.")] = False,
) -> None:
    """See how naive Bayes and logistic regression reach an answer.

    `tuiwb` or `tuiwb DATA` opens the workbench. DATA is a file, a folder of text files, - for standard
    input, or a built-in dataset such as iris.
    """
