"""Results as documents, and documents as terminal text, Markdown and LaTeX."""
