"""The full working for one query, from the first count to the decision."""

from collections.abc import Iterable, Sequence

from tuiwb.core.explanation import Density, Explanation, Skipped
from tuiwb.core.settings import Settings
from tuiwb.render.document import GAP, Block, Document, Heading, Paragraph, Span, notes
from tuiwb.render.numbers import exact
from tuiwb.render.working.details import details
from tuiwb.render.working.ledger import whole_ledger
from tuiwb.render.working.moments import moments
from tuiwb.render.working.sentences import sentence
from tuiwb.render.working.steps import Working

MODEL_NAMES = {"bayes": "Naive Bayes", "logistic": "Logistic regression"}
WORD_MODELS = {"counts": "word counts", "set": "set of words", "bernoulli": "Bernoulli words"}

_WORDS_IN_FULL = 12  # a longer text has its words in the ledger alone


def describe(settings: Settings, kinds: Iterable[str]) -> str:
    """The settings that matter for columns of these kinds.

    >>> describe(Settings(prior_smoothing=1), ["category", "number"])
    'smoothing 1, prior smoothing 1, variance n'
    """
    kinds, bayes = set(kinds), settings.model == "bayes"
    parts = {
        f"{settings.convention} convention": settings.convention != "default",
        f"penalty {exact(settings.l2)}": not bayes,
        f"smoothing {exact(settings.smoothing)}": bayes and kinds & {"category", "text"},
        f"prior smoothing {exact(settings.prior_smoothing)}": bayes and settings.prior_smoothing,
        "prior " + " ".join(f"{name}={share:.4g}" for name, share in settings.prior): bayes
        and settings.prior,
        f"variance {settings.variance}": bayes and "number" in kinds,
        WORD_MODELS[settings.words]: bayes and "text" in kinds,
    }
    return ", ".join(part for part, matters in parts.items() if matters)


def in_use(settings: Settings, kinds: Iterable[str]) -> str:
    """The same, with the model's name if it is not naive Bayes."""
    return "logistic regression, " * (settings.model == "logistic") + describe(settings, kinds)


def title(data: str, target: str, settings: Settings, kinds: Iterable[str]) -> Document:
    """What every result begins with: the model, the target and the settings."""
    where = f" on {data}" if data else ""
    heading = Heading(f"{MODEL_NAMES[settings.model]}{where}: predict {target}")
    return [heading, Paragraph(Span(f"Settings: {describe(settings, kinds) or 'the defaults'}", "dim"))]


def full_working(
    working: Working, data: str = "", asked: str = "", data_notes: Sequence[str] = (), width: int = 100
) -> Document:
    """The ledger, then each step. `asked` says where the query came from."""
    explanation = working.explanation
    kinds = [term.kind for term in explanation.terms]
    blocks: list[Block] = [*title(data, explanation.target, explanation.settings, kinds)]
    blocks += [Paragraph(f"Query: {asked}")] if asked else []
    blocks += [GAP, whole_ledger(working)]
    for number, step in enumerate(working.steps, start=1):
        term = working.term(step)
        if step.kind == "term" and term.kind == "text" and len(explanation.terms) > _WORDS_IN_FULL:
            continue
        blocks += [GAP, Heading(f"Step {number}: {working.title(step)}"), Paragraph(sentence(working, step))]
        if step.kind != "term" or isinstance(term.operands, Density):  # the ledger has the other formulas
            blocks += [*moments(working, step), *details(working, step, width)]
    return [*blocks, *notes([*data_notes, *explanation.notes])]


def as_json(explanation: Explanation, data_notes: Sequence[str] = ()) -> dict[str, object]:
    def by_class(values: Iterable[float]) -> dict[str, float]:
        return dict(zip(explanation.classes, map(float, values), strict=True))

    used = [term for term in explanation.terms if not isinstance(term.operands, Skipped)]
    return {
        "target": explanation.target,
        "settings": explanation.settings,
        "prediction": explanation.prediction,
        "posterior": None if explanation.posterior is None else by_class(explanation.posterior),
        "log_joint": by_class(explanation.log_joint),
        "terms": [
            {"name": term.name, "column": term.column, "value": term.value, "log": by_class(term.log)}
            for term in used
        ],
        "notes": [*data_notes, *explanation.notes],
    }
