"""The command that climbs."""

from typing import Annotated, cast

from typer import Option

from tuiwb.cli.app import Group, command
from tuiwb.cli.options import ConventionName, OptionalData, ReadingOptions, Seed
from tuiwb.cli.output import OutputOptions
from tuiwb.core.ascent.settings import Method, parse_start
from tuiwb.core.errors import InputError
from tuiwb.core.settings import Convention
from tuiwb.scene.climb import Climb
from tuiwb.scene.scene import LAST, Scene


def _climb(
    poly: Annotated[
        str | None, Option(metavar="F", help='Climb a polynomial, such as --poly="-x^2+4x", instead of data.')
    ] = None,
    derivative: Annotated[
        str | None, Option(metavar="F", help="Follow this in place of the polynomial's true derivative.")
    ] = None,
    method: Annotated[str, Option(metavar="NAME", help="batch, stochastic, minibatch or newton.")] = "batch",
    rate: Annotated[
        float | None, Option(metavar="R", help="A fixed rate, on columns as they are. [default: automatic]")
    ] = None,
    steps: Annotated[int | None, Option(metavar="N", help="The most steps. [default: 10,000]")] = None,
    passes: Annotated[
        int | None, Option(metavar="N", help="The most passes. [default: 150, where rows are drawn]")
    ] = None,
    batch_size: Annotated[
        int | None, Option(metavar="N", help="Rows in a mini-batch. [default: the root of the rows]")
    ] = None,
    start: Annotated[
        str | None, Option(metavar="W[,W...]", help="The first weights, in the data's units. [default: 0]")
    ] = None,
    tolerance: Annotated[
        float | None,
        Option(metavar="T", help="Stop at this gradient per row, or move of x. [default: 1e-9; for x, 1e-8]"),
    ] = None,
    standardize: Annotated[
        bool | None,
        Option("--standardize/--no-standardize", help="Scale number columns. [default: unless --rate]"),
    ] = None,
    positive: Annotated[
        str | None, Option(metavar="CLASS", help="The class with y = 1. [default: the last]")
    ] = None,
    l2: Annotated[float, Option(metavar="L", help="The penalty on large weights.")] = 0.0,
    convention: ConventionName = None,
    seed: Seed = 0,
) -> Climb:
    return Climb(
        method=cast(Method, method),
        rate=rate,
        steps=steps,
        passes=passes,
        start=() if start is None else parse_start(start),
        tolerance=tolerance,
        standardize=standardize,
        positive=positive,
        batch_size=batch_size,
        l2=l2,
        seed=seed,
        convention=cast(Convention, convention or "default"),
        polynomial=poly,
        derivative=derivative,
        step=LAST,
    )


@command
def ascend(
    data: OptionalData = None,
    *,
    climb: Annotated[Climb, Group(_climb)],
    reading: ReadingOptions,
    output: OutputOptions,
) -> None:
    """Climb the log-likelihood, or a polynomial, and plot the way up."""
    if (data is None) == (climb.polynomial is None):
        raise InputError('Give one thing to climb: data, as in `tuiwb ascend exam`, or --poly="-x^2+4x".')

    from tuiwb.render.ascent.report import report, report_json
    from tuiwb.render.media.terminal import lacks_unicode
    from tuiwb.scene.results import Results

    scene, results = Scene("ascent", data or "", reading=reading, climb=climb), Results()
    ascii = output.ascii or output.format == "latex" or lacks_unicode()
    output.show(lambda: report(scene, results, output.width, ascii), lambda: report_json(scene, results))
