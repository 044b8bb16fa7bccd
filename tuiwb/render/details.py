"""The arithmetic of one step, with a line for each class."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from tuiwb.core.explanation import Counted, Density, Given, Skipped, Term
from tuiwb.core.gaussian import curve
from tuiwb.render.document import Beside, Document, Grid, Span, Text, class_glyph, class_label, class_style
from tuiwb.render.formulas import EQUALS, amount, belief, formula, value_of
from tuiwb.render.numbers import bar, beside, exact, figure, from_log, number
from tuiwb.render.plot import Curve, Mark, Points, Rule, plot
from tuiwb.render.steps import Step, Working
from tuiwb.render.terminal import layout, width_of

_MOST_CURVES = 10


def details(working: Working, step: Step, width: int = 100, plot_height: int = 0) -> Document:
    """With no `plot_height`, a number's step has no bell curves."""
    term = working.term(step)
    if step.kind != "term":
        return {"group": _group, "total": _total, "posterior": _posterior, "decision": _decision}[step.kind](
            working
        )
    if isinstance(term.operands, Skipped):
        return []
    if isinstance(term.operands, Density):
        return _density(working, term, term.operands, width, plot_height)

    def worked(of: int) -> list[Text]:
        how = formula(term, of, working.logs)
        return [
            how or "",
            "=" if how else "",
            amount(term.log[of], working.adds, "bold"),
            *_so_far(working, step, of),
        ]

    return [_per_class(working, ["", "", "", "", "so far", "belief"], worked)]


def _so_far(working: Working, step: Step, of: int) -> list[Text]:
    explanation = working.explanation
    return [amount(explanation.running[step.term, of], working.adds), belief(explanation, step.term, of)]


def _per_class(
    working: Working, header: Sequence[Text], cells: Callable[[int], Sequence[Text]], align: str = "lr"
) -> Grid:
    classes = working.explanation.classes
    return Grid(header, [[class_label(classes, of), *cells(of)] for of in range(len(classes))], align)


def _group(working: Working) -> Document:
    prior = working.explanation.terms[0].operands
    if not isinstance(prior, Counted | Given):
        return []
    sizes = prior.count

    def row(of: int) -> list[Text]:
        return [f"{sizes[of]:,.10g}", bar(sizes[of] / sizes.max(), 24, class_style(of))[:1]]

    return [_per_class(working, [working.explanation.target, "rows", ""], row, "lrl")]


def _density(working: Working, term: Term, density: Density, width: int, plot_height: int) -> Document:
    def measures(of: int) -> list[Text]:
        mean, sd = density.mean[of], density.deviation[of]
        return [exact(round(density.rows[of], 4)), figure(beside(mean, sd)), figure(number(sd))]

    def worked(of: int) -> list[Text]:
        return [formula(term, of, working.logs) or "", "=", amount(term.log[of], working.logs, "bold")]

    table = _per_class(working, ["", "rows", "mean", "sd"], measures)
    formulas = _per_class(working, [], worked, "lwlr")
    if max(map(width_of, layout([formulas], 1000))) > width:  # the glyph alone says which class it is
        glyphs = [Span(class_glyph(of), f"bold {class_style(of)}") for of in range(len(formulas.rows))]
        formulas = Grid(
            [], [[glyph, *row[1:]] for glyph, row in zip(glyphs, formulas.rows, strict=True)], "lwlr"
        )
    if not plot_height:
        return [table, formulas]
    left = min(max(map(width_of, layout([table], width))), width - 30)
    bells = plot(
        _bells(working, term, density),
        min(width - left - 3, 100),
        plot_height,
        x_label=f"{term.column}, ╎ = {value_of(term)}"[-(width - left) // 2 :],
        y_ticks=plot_height >= 8,
        ascii=working.ascii,
    )
    return [Beside([table], [bells], left + 1), formulas]


def _bells(working: Working, term: Term, density: Density) -> list[Mark]:
    """The likeliest classes' curves, each with its glyph where the query meets it."""
    drawn = sorted(np.argsort(-working.explanation.log_joint, kind="stable")[:_MOST_CURVES].tolist())
    reach = np.linspace(-3.2, 3.2, 65)
    curves: list[Mark] = []
    for of in drawn:
        x = density.mean[of] + reach * density.deviation[of]
        curves.append(
            Curve(x, curve(x, density.mean[of], density.deviation[of]), class_style(of), class_glyph(of))
        )
    heights = np.exp(term.log.clip(max=700))
    met = [Points([density.x], [heights[of]], f"bold {class_style(of)}", class_glyph(of)) for of in drawn]
    return [Rule(x=density.x, style="bold"), *curves, *met]


def _product(working: Working, of: int) -> Span:
    return figure(from_log(working.explanation.log_joint[of]))


def _total(working: Working) -> Document:
    explanation = working.explanation

    def row(of: int) -> list[Text]:
        score = amount(explanation.log_joint[of], True)
        power = [Span(f"exp({score.text})", latex=rf"\exp({score.latex})"), EQUALS] if working.adds else []
        return ["+" if of else "", power, _product(working, of)]

    total: list[Text] = [Span("total", "bold"), "=", "", figure(from_log(explanation.log_total), "bold")]
    return [Grid([], [*_per_class(working, [], row).rows, total])]


def _log_posterior(working: Working, of: int) -> float:
    # From the best score, as the prediction was: a total that dwarfs its digits would lose them.
    explanation, best = working.explanation, working.explanation.winners[0]
    return float(
        explanation.log_joint[of] - explanation.log_joint[best] + math.log(explanation.beliefs[-1, best])
    )


def _posterior(working: Working) -> Document:
    explanation, total = working.explanation, figure(from_log(working.explanation.log_total))

    def row(of: int) -> list[Text]:
        product, share = _product(working, of), figure(from_log(_log_posterior(working, of)), "bold")
        divided = Span(f"{product.text} / {total.text}", latex=rf"\frac{{{product.latex}}}{{{total.latex}}}")
        return [divided, "=", share, belief(explanation, -1, of)]

    return [_per_class(working, [], row)] if explanation.winners else []


def _decision(working: Working) -> Document:
    explanation = working.explanation
    prior = explanation.terms[0].log

    def row(of: int) -> list[Text]:
        posterior = _log_posterior(working, of)
        mark = Span("← prediction" if of == explanation.winners[0] else "", "bold good")
        if working.logistic:
            return [figure(from_log(posterior), "bold"), mark]
        factor = figure(from_log(posterior - prior[of])) if math.isfinite(prior[of]) else "any"
        return [figure(from_log(prior[of])), "×", factor, "=", figure(from_log(posterior), "bold"), mark]

    header = ["", "posterior", ""] if working.logistic else ["", "prior", "", "factor", "", "posterior", ""]
    return [_per_class(working, header, row)] if explanation.winners else []
