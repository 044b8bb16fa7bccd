"""The arguments and options that several commands take."""

from typing import Annotated, Literal, cast, get_args

from typer import Argument, Option

from tuiwb.cli.app import Group
from tuiwb.core.errors import InputError, unknown
from tuiwb.core.settings import Convention, Kind, Settings, parse_share, settings_for
from tuiwb.data.options import Query, Reading

_DATA = "A file, a folder of text files, - for standard input, or a built-in dataset."
Data = Annotated[str, Argument(metavar="DATA", help=_DATA)]
OptionalData = Annotated[str | None, Argument(metavar="DATA", help=_DATA)]
Seed = Annotated[int, Option(min=0, metavar="N", help="Fixes whatever is random.")]
Ascii = Annotated[bool, Option("--ascii", help="Draw with ASCII characters alone.")]
ConventionName = Annotated[
    str | None,
    Option(metavar="NAME", help=f"A book's or tool's settings: {', '.join(get_args(Convention))}."),
]


def pairs(option: str, form: str, given: list[str] | None, last: bool = False) -> tuple[tuple[str, str], ...]:
    """Each NAME=VALUE as two parts. `last` splits at the last sign, for values that cannot hold one."""
    parts = [each.rpartition("=") if last else each.partition("=") for each in given or ()]
    for name, sign, value in parts:
        if not sign:
            raise InputError(f'{option} takes {form}, not "{name}{value}".')
    return tuple((name.strip(), value.strip()) for name, _, value in parts)


def _reading(
    target: Annotated[str | None, Option(metavar="COLUMN", help="The column to predict.")] = None,
    ignore: Annotated[list[str] | None, Option(metavar="COLUMN", help="Leave a column out.")] = None,
    kind: Annotated[
        list[str] | None, Option(metavar="COLUMN=KIND", help="Read a column as number, category or text.")
    ] = None,
    weight: Annotated[
        str | None, Option(metavar="COLUMN", help="How many copies each row counts as.")
    ] = None,
    encoding: Annotated[str | None, Option(metavar="NAME", help="The file's encoding, such as gbk.")] = None,
    separator: Annotated[str | None, Option(metavar="SIGN", help="A character, tab, space or none.")] = None,
    decimal: Annotated[Literal[".", ","] | None, Option(help="The decimal sign.")] = None,
    header: Annotated[
        bool | None, Option("--header/--no-header", help="Whether row 1 names the columns.")
    ] = None,
    sheet: Annotated[str | None, Option(metavar="NAME", help="The sheet of a workbook.")] = None,
    keep_case: Annotated[bool, Option("--keep-case", help="Yes and yes are different values.")] = False,
) -> Reading:
    kinds = pairs("--kind", "COLUMN=number|category|text", kind, last=True)
    for _, name in kinds:
        if name not in get_args(Kind):
            raise unknown("kind", name, get_args(Kind))
    known = cast(tuple[tuple[str, Kind], ...], kinds)
    return Reading(
        target, tuple(ignore or ()), known, weight, encoding, separator, decimal, header, sheet, keep_case
    )


def _settings(
    model: Annotated[str | None, Option(metavar="bayes|logistic", help="[default: bayes]")] = None,
    convention: ConventionName = None,
    smoothing: Annotated[float | None, Option(metavar="A", help="Added to every count. [default: 1]")] = None,
    prior_smoothing: Annotated[
        float | None, Option(metavar="A", help="Added to each class's rows. [default: 0]")
    ] = None,
    prior: Annotated[list[str] | None, Option(metavar="CLASS=P", help="A prior of your own.")] = None,
    variance: Annotated[
        str | None, Option(metavar="n|n-1", help="The variance's divisor. [default: n]")
    ] = None,
    words: Annotated[
        str | None, Option(metavar="counts|set|bernoulli", help="The word model. [default: counts]")
    ] = None,
    l2: Annotated[
        float | None, Option(metavar="L", help="Logistic regression's penalty. [default: 1]")
    ] = None,
) -> Settings:
    shares = tuple(
        (name, parse_share(share)) for name, share in pairs("--prior", "CLASS=P", prior, last=True)
    )
    return settings_for(
        convention,
        model=model,
        smoothing=smoothing,
        prior_smoothing=prior_smoothing,
        prior=shares,
        variance=variance,
        words=words,
        l2=l2,
    )


def _query(
    row: Annotated[int | None, Option(metavar="N", help="Ask about a row, counted from 1.")] = None,
    values: Annotated[
        list[str] | None,
        Option("--set", metavar="COLUMN=VALUE", help="Ask about values; the rest are missing."),
    ] = None,
    text: Annotated[str | None, Option("--text", metavar="TEXT", help="Ask about a text.")] = None,
) -> Query | None:
    if row is not None and (values or text is not None):
        raise InputError("Ask about a row (--row) or about values (--set, --text), not both.")
    query = Query(row, pairs("--set", "COLUMN=VALUE", values), text)
    return None if query == Query() else query


ReadingOptions = Annotated[Reading, Group(_reading)]
ModelOptions = Annotated[Settings, Group(_settings)]
QueryOptions = Annotated[Query | None, Group(_query)]
