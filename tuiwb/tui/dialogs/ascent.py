"""The Ascent pane's dialogs: its options, a polynomial, and the columns to draw."""

from collections.abc import Callable
from typing import Any, get_args

from msgspec.structs import replace

from tuiwb.core.ascent.ground import Graph, Ground, LogLikelihood, starting_weights
from tuiwb.core.ascent.methods import Ascent
from tuiwb.core.ascent.polynomial import parse
from tuiwb.core.ascent.settings import Method, parse_start
from tuiwb.core.settings import CONVENTIONS
from tuiwb.render.ascent.plots import shown_columns
from tuiwb.render.numbers import exact
from tuiwb.scene.climb import Climb
from tuiwb.tui.dialogs.base import Field, Form, parse_choice, parse_number, parse_whole

Apply = Callable[[Climb], object]

_YES_NO = {"automatic": None, "yes": True, "no": False}
_FOR_A_POLYNOMIAL = ("method", "rate", "start", "steps", "tolerance")


def restarted(climb: Climb, **changes: Any) -> Climb:
    """Another run, from its start or, if the last was at its end, also at its end.

    Kept runs stay for as long as they are on the same hill.
    """
    new = replace(climb, **changes)
    if new.settings == climb.settings:
        return new
    same_hill = all(getattr(new, name) == getattr(climb, name) for name in ("polynomial", "positive", "l2"))
    return replace(new, step=min(climb.step, 0), kept=new.kept if same_hill else ())


def options_form(climb: Climb, ground: Ground, apply: Apply) -> Form:
    def shown(value: float | None) -> str:
        return "" if value is None else exact(value)

    classes = ground.classes if isinstance(ground, LogLikelihood) else ()
    methods = get_args(Method) if classes else ("batch", "newton")
    positive = ground.positive if isinstance(ground, LogLikelihood) else ""
    scaled = next(name for name, value in _YES_NO.items() if value is climb.standardize)
    fields = [
        Field("method", climb.method, "All the rows in each step, one, some, or Newton's method.", methods),
        Field("rate", shown(climb.rate), "What the gradient is multiplied by. Blank is automatic."),
        Field("start", ", ".join(map(exact, climb.start)), "One value, or one for each weight. Blank is 0."),
        Field(
            "steps", shown(climb.steps), "The most steps to take. Blank is 10,000, or 150 passes of draws."
        ),
        Field("passes", shown(climb.passes), "The most passes over the rows."),
        Field("standardise", scaled, "Automatic scales the numbers unless a rate is set.", list(_YES_NO)),
        Field("y = 1 for", positive, "The class that is set against the rest.", classes),
        Field("l2", exact(climb.l2), "A penalty on large weights. Above 0, there is always a top."),
        Field("batch size", shown(climb.batch_size), "Rows in a mini-batch. Blank is the root of the rows."),
        Field(
            "tolerance", shown(climb.tolerance), "The gradient per row, or move of x, that counts as none."
        ),
        Field("seed", str(climb.seed), "Decides the order in which rows are drawn."),
        Field("convention", climb.convention, "harrington: unscaled, from ones.", list(CONVENTIONS)),
    ]
    fields = [field for field in fields if classes or field.name in _FOR_A_POLYNOMIAL]

    def submit(values: list[str]) -> None:
        typed = {field.name: value for field, value in zip(fields, values, strict=True)}
        changes: dict[str, Any] = {
            "method": parse_choice("method", typed["method"], methods),
            "start": parse_start(typed["start"]) if typed["start"] else (),
            "steps": _whole("steps", typed),
            **{
                name: parse_number(name, typed[name]) if typed[name] else None
                for name in ("rate", "tolerance")
            },
        }
        if classes:
            chosen = parse_choice("class", typed["y = 1 for"], classes)
            changes |= {
                "passes": _whole("passes", typed),
                "standardize": _YES_NO[parse_choice("choice", typed["standardise"], _YES_NO)],
                "positive": climb.positive if chosen == positive else chosen,
                "l2": parse_number("l2", typed["l2"] or "0"),
                "batch_size": _whole("batch size", typed),
                "seed": _whole("seed", typed) or 0,
                "convention": typed["convention"],
            }
        new = restarted(climb, **changes)
        starting_weights(ground, new.start or (0.0,))
        apply(new)

    return Form("Options for the ascent", fields, submit, cursor=1)


def polynomial_form(climb: Climb, apply: Apply) -> Form:
    fields = [
        Field("f(x)", climb.polynomial or "-x^2+4x", "As in a book. Blank goes back to the data."),
        Field(
            "slope", climb.derivative or "", "Blank is the true derivative. Type a wrong one to follow it."
        ),
    ]

    def submit(values: list[str]) -> None:
        f, slope = values
        if not f:
            apply(Climb() if climb.polynomial else climb)
            return
        base = climb if climb.polynomial else Climb(rate=0.01)
        new = restarted(base, polynomial=f, derivative=slope or None)
        Ascent(Graph(parse(f), parse(slope) if slope else parse(f).derivative), new)  # refuses what is wrong
        apply(new)

    return Form("Climb a polynomial", fields, submit)


def columns_form(climb: Climb, ground: LogLikelihood, apply: Apply) -> Form:
    numbers = ground.features.numbers
    across, up, *_ = [*(numbers[at] for at in shown_columns(ground, climb.columns)), "", ""]
    fields = [
        Field("across", across, "The column along the bottom.", numbers),
        Field("up", up, "Blank shows the sigmoid over one column.", ("", *numbers)),
    ]

    def submit(values: list[str]) -> None:
        apply(
            replace(
                climb,
                columns=tuple({parse_choice("number column", name, numbers): 0 for name in values if name}),
            )
        )

    return Form("Draw the boundary over", fields, submit)


def _whole(name: str, typed: dict[str, str]) -> int | None:
    return parse_whole(name, typed[name]) if typed[name] else None
