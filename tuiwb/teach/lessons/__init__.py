"""Lessons: their file format, their figures, and the nine that are built in."""
