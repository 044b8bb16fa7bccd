"""The workbench: a Textual app."""

import os

# The Kitty key protocol breaks Chinese input methods. Textual reads this when it is first imported.
os.environ.setdefault("TEXTUAL_DISABLE_KITTY_KEY", "1")
