"""A file for each pane, and beside it what that pane alone needs."""
