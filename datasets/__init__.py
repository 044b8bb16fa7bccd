"""The example tables, described in catalogue.toml."""
