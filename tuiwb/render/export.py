"""A document in the form that was asked for."""

from typing import Literal

from tuiwb.render.document import Document
from tuiwb.render.terminal import as_text

Format = Literal["text"]


def export(document: Document, form: Format) -> str:
    return as_text(document)
