"""Documents as terminal text, Markdown, LaTeX and HTML."""
