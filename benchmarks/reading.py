"""Time and peak memory of opening tables of several shapes, each at two sizes.

    python benchmarks/reading.py [SHAPE ...]

Each figure is the median of three fresh processes. The time is that of `open_data`, after the imports; the
memory is that of the whole process.
"""

import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
import polars as pl

from tuiwb.data.catalogue import catalogue

MEASURE = """
import sys, time
from tuiwb.data.dataset import open_data
start = time.perf_counter()
data = open_data(sys.argv[1])
seconds = time.perf_counter() - start
peak = next(line.split()[1] for line in open("/proc/self/status") if line.startswith("VmHWM"))
print(len(data.table), seconds, int(peak) / 1024)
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


SHAPES: dict[str, Callable[[int, Path], object]] = {
    "numbers": lambda rows, path: numbers(rows).write_csv(path),
    "numbers-na": lambda rows, path: with_gaps(numbers(rows)).write_csv(path, null_value="NA"),
    "decimal-commas": lambda rows, path: numbers(rows).write_csv(
        path, separator=";", decimal_comma=True, line_terminator="\r\n"
    ),
    "categories": lambda rows, path: categories(rows).write_csv(path),
    "messages": lambda rows, path: messages(rows).write_csv(path),
    "prices": lambda rows, path: prices(rows).write_csv(path),
    "json-lines": lambda rows, path: numbers(rows).write_ndjson(path),
    "wide-numbers": lambda rows, path: numbers(rows // 500, 4999).write_csv(path),
    "wide-categories": lambda rows, path: categories(rows // 500, 4999).write_csv(path),
}


def measure(path: Path) -> list[float]:
    runs = [subprocess.check_output([sys.executable, "-c", MEASURE, path], text=True) for _ in range(3)]
    return [statistics.median(map(float, figures)) for figures in zip(*map(str.split, runs), strict=True)]


def main() -> None:
    print("| Shape | Rows | File, MB | Seconds | Peak, MB |\n|---|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table")
        for shape in sys.argv[1:] or SHAPES:
            for size in (100_000, 1_000_000):
                SHAPES[shape](size, path)
                rows, seconds, peak = measure(path)
                megabytes = path.stat().st_size / 2**20
                print(f"| {shape} | {rows:,.0f} | {megabytes:.0f} | {seconds:.2f} | {peak:.0f} |", flush=True)


if __name__ == "__main__":
    main()
