"""Lessons, the checker and exercises."""
