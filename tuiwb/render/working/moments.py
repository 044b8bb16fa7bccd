"""Where a class's mean and deviation come from, written out when its rows are few."""

from tuiwb.core.explanation import Density
from tuiwb.render.document import Document, Paragraph, Span, class_label
from tuiwb.render.numbers import beside, exact, number
from tuiwb.render.working.steps import Step, Working
from tuiwb.scene.evidence import rows_behind

_FEW_ROWS = 10
_FEW_CLASSES = 4


def moments(working: Working, step: Step) -> Document:
    explanation, table, term = working.explanation, working.table, working.term(step)
    density = term.operands
    if step.kind != "term" or not isinstance(density, Density) or table is None or table.weights is not None:
        return []
    if density.rows.max() > _FEW_ROWS or len(density.rows) > _FEW_CLASSES:
        return []
    column, lines = table.numbers[:, table.names("number").index(term.column)], []
    for of, rows in enumerate(rows_behind(table, explanation, term)):
        mean, sd = beside(density.mean[of], density.deviation[of]), number(density.deviation[of])
        added = " + ".join(_bracketed(exact(x)) for x in column[rows])
        squares = " + ".join(f"{_bracketed(f'{x - density.mean[of]:z.4g}')}^2" for x in column[rows])
        divisor = f"({len(rows)}-1)" if explanation.settings.variance == "n-1" else len(rows)
        spread = (
            "" if density.borrowed[of] else f" From the gaps to it, sd = sqrt(({squares})/{divisor}) = {sd}."
        )
        label = [class_label(explanation.classes, of), Span(": ")]
        lines.append(Paragraph([*label, f"mean = ({added})/{len(rows)} = {mean}.{spread}"]))
    return lines


def _bracketed(text: str) -> str:
    return f"({text})" if text.startswith("-") else text
