"""The command that prints the working."""

from typing import Annotated

from typer import Option

from tuiwb.cli.app import command
from tuiwb.cli.options import Data, ModelOptions, QueryOptions, ReadingOptions
from tuiwb.cli.output import OutputOptions
from tuiwb.scene.scene import Scene


@command
def explain(
    data: Data,
    *,
    query: QueryOptions,
    logs: Annotated[bool, Option("--logs", help="Add logarithms instead of multiplying.")] = False,
    reading: ReadingOptions,
    settings: ModelOptions,
    output: OutputOptions,
) -> None:
    """Print the full working for one query or, without one, the whole model."""
    from tuiwb.render import report
    from tuiwb.scene.results import Results

    scene = Scene(data=data, reading=reading, settings=settings, query=query, logs=logs)
    results = Results()
    if query is None:
        output.show(lambda: report.model(scene, results), lambda: report.model_json(scene, results))
    else:
        output.show(
            lambda: report.working(scene, results, output.width), lambda: report.working_json(scene, results)
        )
