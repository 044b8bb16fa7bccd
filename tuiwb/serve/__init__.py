"""The workbench over SSH."""
