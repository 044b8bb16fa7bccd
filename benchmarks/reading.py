"""Time and peak memory of opening large tables, beside pandas reading the same files (Linux only).

    python benchmarks/reading.py [SHAPE ...]

Each figure is from the faster of two fresh processes. The time leaves out the imports; the memory is that of
the whole process. pandas only parses, and is told the format; `open_data` also finds and converts the kinds.
"""

import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
import polars as pl

from tuiwb.data.catalogue import catalogue

ROWS = 1_000_000
MEASURE = """
import sys, time
{imports}
start = time.perf_counter()
table = {call}
seconds = time.perf_counter() - start
peak = next(line.split()[1] for line in open("/proc/self/status") if line.startswith("VmHWM"))
print(seconds, int(peak) / 1024, len(table))
"""


def numbers(rows: int, columns: int = 20) -> pl.DataFrame:
    random = np.random.default_rng(0)
    values = random.normal(size=(rows, columns)).round(6)
    return pl.DataFrame(values).with_columns(label=random.integers(5, size=rows))


def categories(rows: int, columns: int = 20) -> pl.DataFrame:
    codes = np.random.default_rng(0).integers(8, size=(rows, columns + 1))
    return pl.DataFrame(codes).select(("v" + pl.all().cast(pl.String)).name.keep())


def with_gaps(frame: pl.DataFrame) -> pl.DataFrame:
    floats = pl.col(pl.Float64)
    return frame.with_columns(pl.when(floats < 1.6).then(floats))


def messages(rows: int) -> pl.DataFrame:
    return pl.read_csv(catalogue()["sms"].path).sample(rows, with_replacement=True, seed=0)


def prices(rows: int) -> pl.DataFrame:
    frame = numbers(rows, 2)
    return frame.with_columns(price=pl.Series([f"${1e5 * abs(value):,.2f}" for value in frame.to_series()]))


SHAPES: dict[str, Callable[[Path], object]] = {
    "20 numbers, short": lambda path: numbers(ROWS // 10).write_csv(path),
    "20 numbers": lambda path: numbers(ROWS).write_csv(path),
    "20 numbers with NA": lambda path: with_gaps(numbers(ROWS)).write_csv(path, null_value="NA"),
    "20 numbers, decimal commas": lambda path: numbers(ROWS).write_csv(
        path, separator=";", decimal_comma=True, line_terminator="\r\n"
    ),
    "20 categories": lambda path: categories(ROWS).write_csv(path),
    "messages": lambda path: messages(ROWS).write_csv(path),
    "prices as $1,234.50": lambda path: prices(ROWS).write_csv(path),
    "JSON Lines": lambda path: numbers(ROWS // 5).write_ndjson(path),
    "4,999 numbers": lambda path: numbers(2000, 4999).write_csv(path),
    "4,999 categories": lambda path: categories(2000, 4999).write_csv(path),
}
PANDAS = {
    "20 numbers, decimal commas": "read_csv(sys.argv[1], sep=';', decimal=',')",
    "prices as $1,234.50": "read_csv(sys.argv[1]).price.str.replace('[$,]', '', regex=True).astype(float)",
    "JSON Lines": "read_json(sys.argv[1], lines=True)",
}


def measure(imports: str, call: str, path: Path) -> list[float]:
    command = [sys.executable, "-c", MEASURE.format(imports=imports, call=call), str(path)]
    return min(list(map(float, subprocess.check_output(command).split())) for _ in range(2))


def main() -> None:
    print("| Table | Rows | File, MB | tuiwb, s | pandas, s | tuiwb, peak MB | pandas, peak MB |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table")
        for shape in sys.argv[1:] or SHAPES:
            SHAPES[shape](path)
            seconds, peak, rows = measure(
                "from tuiwb.data.dataset import open_data", "open_data(sys.argv[1]).table", path
            )
            theirs = measure("import pandas", "pandas." + PANDAS.get(shape, "read_csv(sys.argv[1])"), path)
            print(
                f"| {shape} | {rows:,.0f} | {path.stat().st_size / 2**20:.0f} "
                f"| {seconds:.2f} | {theirs[0]:.2f} | {peak:.0f} | {theirs[1]:.0f} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
