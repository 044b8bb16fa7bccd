"""Timing two programs side by side, and the inputs that they share."""

import statistics
import time
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from tuiwb import load

RUNS = 5


class Race(NamedTuple):
    ours: Callable
    peers: dict[str, Callable]  # the peer under each of its promising settings; the fastest counts
    agree: Callable  # raises unless two results are the same answer
    repeat: int = 1  # calls in each timed run, for work too quick to time alone


def seconds(work, repeat=1):
    start = time.perf_counter()
    for _ in range(repeat):
        work()
    return (time.perf_counter() - start) / repeat


def run(race):
    """Our median time, the peer's, and the peer's settings. Runs alternate, so that noise falls on both."""
    answer, trials = race.ours(), {}
    for name, peer in race.peers.items():
        race.agree(answer, peer())  # this warms both up, too
        trials[name] = seconds(peer, race.repeat) if len(race.peers) > 1 else 0
    best = min(trials, key=trials.get)
    pairs = []
    for _ in range(RUNS):
        pairs.append([rested(work, race.repeat) for work in (race.ours, race.peers[best])])
    return *map(statistics.median, zip(*pairs, strict=True)), best


def rested(work, repeat):
    time.sleep(0.2)  # BLAS and OpenMP threads spin for a while after the other side's turn
    return seconds(work, repeat)


def close(tolerance):
    return lambda ours, theirs: np.testing.assert_allclose(ours, theirs, rtol=0, atol=tolerance)


def clusters(rows, columns, classes, seed=0):
    """Overlapping normal clusters, with correlated columns of different sizes."""
    random = np.random.default_rng(seed)
    labels = random.integers(classes, size=rows)
    numbers = random.normal(size=(rows, columns)) + 0.7 * random.normal(size=(rows, 1))
    numbers += random.normal(scale=1.5 / columns**0.5, size=(classes, columns))[labels]
    return numbers * random.uniform(0.5, 20, columns), labels


def messages(rows, dataset="sms", seed=0):
    """Halves of two real texts of a class, joined. English gets a rare word, so the vocabulary grows."""
    random, table = np.random.default_rng(seed), load(dataset).table
    texts = [table.texts[0][row] for row in range(len(table))]
    if dataset == "poems":  # characters alone, so that scikit-learn's character pairs are the same words
        texts = ["".join(sign for sign in text if "一" <= sign <= "鿿") for text in texts]
    of_class = [np.flatnonzero(table.y == label) for label in range(len(table.classes))]
    firsts, made = random.integers(len(table), size=rows), []
    for first, draw, rare in zip(
        firsts, random.integers(2**31, size=rows), random.zipf(1.15, rows), strict=True
    ):
        others = of_class[table.y[first]]
        start, end = texts[first], texts[others[draw % len(others)]]
        middle = f" x{rare:x} " if dataset == "sms" else ""
        made.append(start[: len(start) // 2] + middle + end[len(end) // 2 :])
    return made, np.array(table.classes)[table.y[firsts]]
