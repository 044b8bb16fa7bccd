"""The box above the footer that holds one message, or the progress of long work."""

from tuiwb.render.document import Paragraph, Span, Text, key
from tuiwb.render.media.terminal import layout
from tuiwb.render.numbers import bar
from tuiwb.tui.floor import Floor
from tuiwb.tui.view import View


class Banner(View):
    shows_progress = False
    message = Span("")  # it comes back when the progress that covered it is over

    def say(self, text: str, style: str = "") -> None:
        self.message = Span(text, style)
        self.end_progress()

    def end_progress(self) -> None:
        self.shows_progress = False
        self._hold(self.message if self.message.text else "")

    def progress(self, doing: str, share: float | None) -> None:
        done = (
            [Span("...")] if share is None else [Span(" "), *bar(share, 20, "accent"), Span(f" {share:.0%}")]
        )
        self.shows_progress = True
        self._hold([doing, *done, "   ", key("Esc", "escape"), " cancels"])

    def _hold(self, text: Text) -> None:
        width, height = Floor(self.app.size).whole
        self.display = bool(text)
        self.show(layout([Paragraph(text)], width - 2)[: height // 2])
