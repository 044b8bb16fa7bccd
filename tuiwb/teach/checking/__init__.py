"""Marking a hand-worked answer, and naming the slip in it."""
