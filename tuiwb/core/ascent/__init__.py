"""Climbing: the methods, their rates, and what they climb."""
