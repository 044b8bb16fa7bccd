"""The forms for a model's settings, for a query, and for how a model is tested."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, cast, get_args

from tuiwb.core.bayes import given_priors
from tuiwb.core.settings import Convention, ModelName, Variance, WordModel, parse_share, settings_for
from tuiwb.core.splits import DEFAULT_FOLDS
from tuiwb.core.table import Table
from tuiwb.data.dataset import Dataset
from tuiwb.data.options import Query
from tuiwb.render.numbers import exact
from tuiwb.render.working.conventions import FOLLOWED_BY
from tuiwb.scene.examination import split_for
from tuiwb.scene.scene import Scene
from tuiwb.scene.trial import Method, Plan
from tuiwb.tui.dialogs.base import Choice, Choose, Field, Form, parse_choice, parse_number, parse_whole

if TYPE_CHECKING:
    from tuiwb.tui.app import Workbench

_CONVENTIONS: dict[Convention, str] = {
    "default": "smoothing 1, variance over n",
    "textbook": "no smoothing, variance over n-1",
    "laplace": "smoothing 1, of the prior too",
    "harrington": "set of words, +2 below the line",
    "sklearn": "padded variances, no one-letter words",
}


def pose(workbench: "Workbench", scene: Scene) -> None:
    """Show another problem. In practice it starts from the beginning, so that none of it is given away."""
    workbench.show(scene.but(step=0) if scene.practice else scene)


def choose_convention(workbench: "Workbench") -> Choose:
    def choice(name: Convention) -> Choice:
        return Choice(
            name,
            f"{_CONVENTIONS[name]}: {FOLLOWED_BY[name]}",
            lambda: pose(workbench, workbench.wanted.under(name)),
        )

    return Choose(
        "Follow a convention", list(map(choice, _CONVENTIONS)), workbench.wanted.settings.convention
    )


def settings_form(workbench: "Workbench", classes: Sequence[str]) -> Form:
    now = workbench.wanted.settings
    prior = given_priors(now, tuple(classes))
    fields = [
        Field("smoothing", exact(now.smoothing), "Added to every count of a category or word. 0 is none."),
        Field("prior smoothing", exact(now.prior_smoothing), "Added to each class's number of rows."),
        Field("variance", now.variance, "What the sum of squares is divided by.", get_args(Variance)),
        Field(
            "words", now.words, "Count each occurrence, each word once, or absence too.", get_args(WordModel)
        ),
        Field("model", now.model, "Naive Bayes or logistic regression.", get_args(ModelName)),
        Field("penalty", exact(now.l2), "How hard logistic regression's weights are pulled towards 0."),
        *(
            Field(
                f"prior of {name}",
                exact(prior[name]) if name in prior else "",
                "Such as 0.5 or 1/3. Blank: counted.",
            )
            for name in classes
        ),
    ]

    def submit(values: list[str]) -> None:
        smoothing, prior_smoothing, variance, words, model, l2, *shares = values
        settings = settings_for(
            now.convention,
            smoothing=parse_number("Smoothing", smoothing),
            prior_smoothing=parse_number("Prior smoothing", prior_smoothing),
            variance=variance,
            words=words,
            model=model,
            l2=parse_number("The penalty", l2),
            prior=tuple(
                (name, parse_share(share)) for name, share in zip(classes, shares, strict=True) if share
            ),
        )
        given_priors(settings, tuple(classes))
        pose(workbench, workbench.wanted.but(settings=settings))

    return Form("The model's settings", fields, submit)


def query_form(workbench: "Workbench", data: Dataset, query: Query, column: str = "") -> Form:
    """The query's values, ready to be changed, with the cursor on `column`."""
    table, asked = data.table, data.query(query)
    numbers = dict(zip(table.names("number"), asked.numbers[0].tolist(), strict=True))
    fields = {
        name: Field(name, "" if x != x else exact(x), "A number. Blank is missing.")
        for name, x in numbers.items()
    }
    for name, levels, own, code in zip(
        table.names("category"), table.levels, asked.levels, asked.codes[0], strict=True
    ):
        fields[name] = Field(
            name, own[code] if code >= 0 else "", "A category. Blank is missing.", (*levels, "")
        )
    for name, text in zip(table.names("text"), asked.texts, strict=True):
        fields[name] = Field(name, text[0] or "", "Some text. Blank is missing.")

    def submit(values: list[str]) -> None:
        typed = Query(
            values=tuple((name, value) for name, value in zip(table.columns, values, strict=True) if value)
        )
        data.query(typed)
        pose(workbench, workbench.wanted.but(query=typed))

    names = list(table.columns)
    return Form(
        "The query", [fields[name] for name in names], submit, names.index(column) if column in names else 0
    )


def plan_form(table: Table, now: Plan, then: Callable[[Plan], object]) -> Form:
    methods, folds = get_args(Method), now.folds or min(DEFAULT_FOLDS, len(table))
    fields = [
        Field("method", now.method, "Folds test every row once; a hold-out tests some.", methods),
        Field("folds", str(folds), "How many folds, from 2. For the method folds."),
        Field("hold out", exact(now.holdout), "The share to test, such as 0.3. For the method holdout."),
        Field("seed", str(now.seed), "Another seed deals the rows differently."),
    ]

    def submit(values: list[str]) -> None:
        method, count, share, seed = values
        chosen = cast(Method, parse_choice("method", method, methods))
        plan = Plan(chosen, parse_whole("Folds", count), parse_share(share), parse_whole("The seed", seed))
        split_for(table, plan)
        then(plan)

    return Form("How to test", fields, submit)
