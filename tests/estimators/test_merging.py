import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from tuiwb import InputError, NaiveBayes, load

KINDS = {"colour": "category", "note": "text"}
MANUAL = Path(__file__).parents[2] / "docs" / "library.md"


@pytest.fixture(scope="module")
def frame():
    """Sorted by class, so that classes, colours and words all first appear late."""
    random = np.random.default_rng(5)
    label = np.sort(random.integers(3, size=90))
    columns = {
        "size": 1e9 + random.normal(label, 1),
        "colour": [f"c{each}" for each in random.poisson(1 + 2 * label)],
        "note": [" ".join(f"w{word}" for word in random.poisson(3 + 3 * each, 4)) for each in label],
    }
    return pd.DataFrame(columns).mask(random.random((90, 3)) < 0.1).assign(label=12 - label)


def assert_as_one_fit(model, frame, weights=None):
    whole = NaiveBayes(**model.get_params()).fit(frame, "label", weights)
    assert model.classes_.tolist() == [10, 11, 12]
    assert model.predict_proba(frame) == pytest.approx(whole.predict_proba(frame), abs=1e-6)


@pytest.mark.parametrize("words", ["counts", "set", "bernoulli"])
def test_chunks_equal_one_fit(frame, words):
    model, weights = NaiveBayes(words=words, prior={10: 0.5}, kinds=KINDS), np.arange(90) % 4
    for rows in slice(0), slice(0, 1), slice(1, 40), slice(40, 40), slice(40, 90):
        model.partial_fit(frame[rows], "label", weights[rows])
    assert_as_one_fit(model, frame, weights)


def test_merging_equals_one_fit_and_changes_neither_model(frame):
    parts = [NaiveBayes(kinds=KINDS).partial_fit(frame[at : at + 45], "label") for at in (45, 90, 0)]
    before = parts[0].predict_proba(frame)
    assert_as_one_fit(parts[0].merge(*parts[1:]), frame)
    assert np.array_equal(parts[0].predict_proba(frame), before)


def test_a_saved_model_can_go_on_learning(frame, tmp_path):
    NaiveBayes(kinds=KINDS).fit(frame[:50], "label").save(tmp_path / "m.json")
    assert_as_one_fit(NaiveBayes.load(tmp_path / "m.json").partial_fit(frame[50:], "label"), frame)


def test_the_first_chunk_fixes_the_kinds():
    model = NaiveBayes().partial_fit({"c": ["u", "7"]}, [0, 1]).partial_fit({"c": [7, 8]}, [1, 0])
    assert model.explain({"c": 7}).posterior[1] == pytest.approx(0.75)  # (2+1)/(2+3) against (0+1)/(2+3)


def test_the_first_file_fixes_the_schema(tmp_path):
    (tmp_path / "1.csv").write_text("x\tclass\n1,0\tYes\n3,0\tYes\n5,0\tNo\n")
    (tmp_path / "2.csv").write_text("class\tx\nNO\t7,000\n")
    model = NaiveBayes().partial_fit(load(tmp_path / "1.csv")).partial_fit(tmp_path / "2.csv")
    assert model.explain({"x": 3.5}).posterior == pytest.approx({"Yes": 0.880797078, "No": 0.119202922})


@pytest.mark.parametrize(
    ("other", "says"),
    [
        (lambda: NaiveBayes(2).fit([[1], [2]], [0, 1]), "different parameters"),
        (lambda: NaiveBayes().fit([["u"], ["v"]], [0, 1]), 'differ in "x1"'),
        (NaiveBayes, "Only fitted"),
    ],
)
def test_unlike_models_are_not_merged(other, says):
    with pytest.raises(InputError, match=says):
        NaiveBayes().fit([[1], [2]], [0, 1]).merge(other())


def manual_example(holding):
    (code,) = (
        each
        for each in re.findall(r"```python\n(.*?)```", MANUAL.read_text("utf-8"), re.S)
        if holding in each
    )
    names = {"NaiveBayes": NaiveBayes, "__name__": "manual"}
    exec(code, names)
    return names


def test_the_manuals_first_example(capsys):
    manual_example("penguins")
    assert "Chinstrap" in capsys.readouterr().out


def test_the_manuals_chunks(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("messages.csv").write_text("message,label\nfree prize,spam\nsee you,ham\n")
    assert manual_example("chunksize")["model"].predict(["free"]).tolist() == ["spam"]


def test_the_manuals_dask_recipe_on_a_local_cluster(frame, tmp_path):
    from distributed import Client, LocalCluster

    paths = [str(tmp_path / f"{part}.csv") for part in range(6)]
    for part, path in enumerate(paths):  # the last is empty
        frame[20 * part : 20 * part + 20].to_csv(path, index=False)
    cluster = LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        processes=False,
        protocol="tcp",
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        worker_dashboard_address="127.0.0.1:0",
        local_directory=str(tmp_path),
    )
    with cluster, Client(cluster):
        model = manual_example("dask")["fit_files"](paths, "label", kinds=KINDS)
    assert_as_one_fit(model, frame)


def test_columns_merge_by_name(frame):
    frame = frame.assign(other=np.arange(90) % 7, shade=frame["colour"].shift(9), more=frame["note"].shift(9))
    parts = frame[:40], frame[40:].iloc[:, ::-1]
    left, right = (NaiveBayes(kinds=KINDS | {"more": "text"}).partial_fit(part, "label") for part in parts)
    assert_as_one_fit(left.merge(right), frame)
