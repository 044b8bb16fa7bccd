import json
import math
from pathlib import Path

import numpy as np
import pytest

from tuiwb import InputError, LogisticRegression, NaiveBayes, load
from tuiwb.core.settings import Settings
from tuiwb.data import model_file
from tuiwb.data import model_store as saving
from tuiwb.data.schema import Column

KEPT = Path(__file__).parent / "models"  # files as version 1 wrote them: never write them again
QUERY = {"mass": "3,5", "colour": "RED", "review": "sweet"}
X = [[1], [3], [5], [7]]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "m.json"


def test_version_1_of_naive_bayes_opens():
    # Apples have 12 words and limes 13, of 22 different ones. At 3.5 the densities are as e^2 to 1.
    odds = 3 / 2 * math.exp(2) * (4 / 5) / (1 / 4) * (3 / 34) / (1 / 35)
    posterior = NaiveBayes.load(KEPT / "bayes-1.json").explain(QUERY).posterior
    assert posterior["apple"] == pytest.approx(odds / (1 + odds))


def test_version_1_of_logistic_regression_opens_and_means_what_the_manual_says():
    stored = json.loads((KEPT / "logistic-1.json").read_text("utf-8"))["model"]
    mass, colour, review = stored["columns"]
    score = stored["intercepts"][0] + mass["weights"][0] * (3.5 - mass["mean"]) / mass["deviation"]
    score += colour["weights"]["red"][0] + review["weights"]["sweet"][0]
    posterior = LogisticRegression.load(KEPT / "logistic-1.json").explain(QUERY).posterior
    assert posterior["lime"] == pytest.approx(1 / (1 + math.exp(-score)))


@pytest.mark.parametrize("name", ["bayes-1.json", "logistic-1.json"])
def test_what_is_written_now_is_still_version_1(name, path):
    saving.save(saving.load(KEPT / name), path)
    assert path.read_text("utf-8") == (KEPT / name).read_text("utf-8")


def test_the_layout_holds_every_setting_and_every_guess():
    assert {*model_file.StoredSettings.__struct_fields__, "model"} == set(Settings.__struct_fields__)
    assert model_file.StoredColumn.__struct_fields__ == Column.__struct_fields__


@pytest.mark.parametrize("name", ["penguins", "posts", "wine"])
@pytest.mark.parametrize(
    "model",
    [NaiveBayes(), NaiveBayes(0, words="bernoulli", variance="n-1"), NaiveBayes(convention="harrington"),
     NaiveBayes(convention="sklearn"), LogisticRegression(), LogisticRegression(0)],
    ids=repr,
)  # fmt: skip
def test_a_loaded_model_predicts_exactly_as_before(name, model, path):
    data = load(name)
    model.fit(data).save(path)
    loaded = type(model).load(path)
    assert np.array_equal(loaded.predict_proba(data), model.predict_proba(data))
    assert loaded.settings == model.settings
    assert str(loaded.explain(data, row=4)) == str(model.explain(data, row=4))


@pytest.mark.parametrize(
    "y", [np.array([2, 2, 10, 10], np.int8), [1.0, 1.0, 2.5, 2.5], [True, True, False, False], list("1122")]
)
def test_labels_keep_their_type(y, path):
    NaiveBayes(prior={y[0]: 0.6}).fit(X, y).save(path)
    predicted, expected = NaiveBayes.load(path).predict(X).tolist(), np.array(y).tolist()
    assert (predicted, type(predicted[0])) == (expected, type(expected[0]))


def test_a_column_that_overflowed_is_still_skipped(path):
    rows = [[1, 1.7e308], [3, -1.7e308], [5, 1.7e308], [7, -1.7e308]]
    NaiveBayes().fit(rows, list("aabb")).save(path)
    assert NaiveBayes.load(path).predict_proba([[3.5, 0]])[0, 0] == pytest.approx(0.880797078)


def test_a_failed_save_leaves_the_old_file(path):
    path.write_text("old")
    with pytest.raises(InputError, match="cannot be saved"):
        NaiveBayes().fit(X, [(0,), (0,), (1,), (1,)]).save(path)
    assert path.read_text() == "old"


@pytest.mark.parametrize(
    ("name", "place", "value", "says"),
    [
        ("bayes", ["version"], 2, "newer tuiwb"),
        ("bayes", ["version"], 0, "damaged"),
        ("bayes", ["format"], "other", "not a tuiwb model"),
        ("bayes", ["extra"], 1, "extra"),
        ("bayes", ["classes"], ["a", "a"], "a class twice"),
        ("bayes", ["labels"], ["a"], "2 classes and 1 labels"),
        ("bayes", ["settings", "smoothing"], -1, "smoothing must be"),
        ("bayes", ["settings", "prior"], {"pear": 0.5}, "pear"),
        ("bayes", ["model", "rows"], [3, 0], "rows"),
        ("bayes", ["model", "rows"], [3, 2, 1], "3 figures, where 2 belong"),
        ("bayes", ["model", "columns", 0, "spread"], [-1, 1], "spread"),
        ("bayes", ["model", "columns", 0, "mean"], [math.nan, 1], "damaged"),
        ("bayes", ["model", "columns", 1, "counts", "red"], [1], "1 figures"),
        ("bayes", ["model", "columns", 1, "name"], "hue", "different columns"),
        ("logistic", ["model", "intercepts"], [0, 0], "2 figures, where 1 belong"),
        ("logistic", ["model", "columns", 0, "weights"], [1e300], "weights"),
        ("logistic", ["model", "columns", 0, "deviation"], 1e-320, "too small"),
    ],
)
def test_a_damaged_or_newer_file_is_refused_by_name(name, place, value, says, path):
    stored = inner = json.loads((KEPT / f"{name}-1.json").read_text("utf-8"))
    for step in place[:-1]:
        inner = inner[step]
    inner[place[-1]] = value
    path.write_text(json.dumps(stored))
    with pytest.raises(InputError, match=rf"m\.json .*{says}"):
        saving.load(path)


def test_a_file_that_is_cut_short_absent_or_of_the_other_model(path):
    with pytest.raises(InputError, match="cannot be read"):
        NaiveBayes.load(path)
    path.write_bytes((KEPT / "bayes-1.json").read_bytes()[:700])
    with pytest.raises(InputError, match="is damaged"):
        NaiveBayes.load(path)
    with pytest.raises(InputError, match=r"LogisticRegression\.load"):
        NaiveBayes.load(KEPT / "logistic-1.json")
