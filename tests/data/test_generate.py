import math

import numpy as np
import polars as pl
import pytest

from tuiwb import InputError
from tuiwb.data.generate import generate


def test_classes_are_as_equal_as_can_be():
    frame = generate(rows=301, columns=3, classes=4)
    assert frame.columns == ["x1", "x2", "x3", "class"]
    assert dict(frame["class"].value_counts().rows()) == {"a": 76, "b": 75, "c": 75, "d": 75}


def test_the_spread_is_each_clusters_deviation():
    deviations = generate(20_000, 3, 2, spread=2.5).group_by("class").agg(pl.all().std()).drop("class")
    assert deviations.to_numpy() == pytest.approx(2.5, rel=0.03)


@pytest.mark.parametrize(("columns", "classes"), [(1, 3), (2, 2), (2, 40)])
def test_neighbouring_centres_are_three_apart(columns, classes):
    centres = generate(classes, columns, classes, spread=0).sort("class").drop("class").to_numpy()
    assert np.linalg.norm(np.diff(centres, axis=0), axis=1) == pytest.approx(3, abs=0.002)


def test_the_seed_decides_the_rows():
    assert generate(seed=3).equals(generate(seed=3))
    assert not generate(seed=3).equals(generate(seed=4))


@pytest.mark.parametrize(
    ("asked", "says"),
    [
        ({"rows": 2, "classes": 3}, "Rows must be from 3"),
        ({"classes": 1}, "Classes must be from 2 to 1,000"),
        ({"columns": 0}, "Columns"),
        ({"spread": math.nan}, "spread"),
        ({"rows": 10**7, "columns": 100}, "the limit is 100,000,000"),
        ({"seed": -1}, "seed"),
    ],
)
def test_limits_are_refused_by_name(asked, says):
    with pytest.raises(InputError, match=says):
        generate(**asked)
