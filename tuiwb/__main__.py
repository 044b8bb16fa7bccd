"""`python -m tuiwb`."""

from tuiwb.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
