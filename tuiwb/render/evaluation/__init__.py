"""Tests of a model, and its predictions, as documents."""
