from functools import cache

import numpy as np
import pytest
from sklearn.ensemble import RandomForestRegressor

from benchmarks.classes import Install
from benchmarks.integrity import Classroom, disguised, simulate_many, with_labels
from grader.integrity import inspecting, simple_models
from grader.integrity.findings import Sign
from grader.integrity.inspecting import adds_little
from grader.integrity.simple_models import SimpleModels
from grader.pipelines import load_dataset
from grader.publishing import prepare
from grader.rules import Rules
from grader.tasks.starters import CLASSIFICATION_STARTER

ROWS, TRAINING_ROWS = 2_000, 60
X = np.random.default_rng(0).normal(size=ROWS + TRAINING_ROWS).round(3)
Y = X + np.random.default_rng(1).normal(size=len(X)).round(3)
FITTED = {}
METRICS = {
    "accuracy": "classification",
    "f1_macro": "classification",
    "log_loss": "classification",
    "rmse": "regression",
    "ari": "clustering",
}


@cache
def challenge(metric):
    def table(header, *columns):
        return "\n".join([header, *(",".join(map(str, r)) for r in zip(*columns, strict=True))])

    y = {"rmse": Y, "f1_macro": np.digitize(Y, [-1, 0, 1])}.get(metric, (Y > 0).astype(int))
    ids, usage = np.arange(len(X)), np.resize(["Public", "Private"], ROWS)
    train = [ids[ROWS:], X[ROWS:], y[ROWS:]]
    files = prepare(
        (table("id,x", *train[:2]) if metric == "ari" else table("id,x,y", *train)).encode(),
        table("id,x", ids[:ROWS], X[:ROWS]).encode(),
        table("id,y,Usage", ids[:ROWS], y[:ROWS], usage).encode(),
        Rules(METRICS[metric], (metric,)),
    )
    return files.loaded, load_dataset(files.loaded, files.train, files.test)


@pytest.fixture(autouse=True)
def _models_fitted_once(monkeypatch):
    def once(rows, load):
        return FITTED.setdefault(
            (rows.solution.rules, rows.solution.target), SimpleModels(rows, load)
        )

    monkeypatch.setattr(simple_models, "SimpleModels", once)


def model(metric, seed, quirks=0.3):
    """All see the same signal, so they share most mistakes. Each has quirks of its own."""
    seen = X[:ROWS] + np.random.default_rng(seed + 10).normal(0, quirks, ROWS)
    if metric == "log_loss":
        return 1 / (1 + np.exp(-seen))
    labels = np.digitize(seen, [-1, 0, 1]) if metric == "f1_macro" else (seen > 0).astype(int)
    return seen if metric == "rmse" else labels


def classroom(metric, teams=12):
    room = Classroom(*challenge(metric))
    for seed in range(teams):
        room.add([model(metric, seed)])
    return room


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize("teams", [0, 1, 2, 40])
def test_models_that_share_most_mistakes_are_not_flagged(metric, teams):
    assert classroom(metric, teams).inspect().flags == ()


@pytest.mark.parametrize(
    ("metric", "how"),
    [
        *((metric, "exact copy") for metric in METRICS),
        *((metric, "3% of rows changed") for metric in ("accuracy", "f1_macro", "rmse")),
        ("ari", "1% of rows changed"),
        *((metric, "rounded") for metric in ("rmse", "log_loss")),
        ("rmse", "jittered"),
    ],
)
def test_a_copy_is_found(metric, how):
    room = classroom(metric)
    copy = disguised(room.predictions[3], how, np.random.default_rng(0))
    cheat = room.add([1 - copy if metric == "ari" else copy])
    assert room.flagged() == {(Sign.ALIKE, 3), (Sign.ALIKE, cheat)}


def test_a_flag_counts_what_it_saw():
    room = classroom("accuracy")
    copy = room.predictions[3].copy()
    copy[:7] ^= 1
    room.add([copy])
    (flag,) = room.inspect().flags
    shared = (copy != (Y[:ROWS] > 0))[7:].sum()
    assert f"differ on 7 of the 2,000 rows that were compared. They share {shared} " in flag.seen


def test_a_copy_of_an_earlier_file_is_found_and_a_teams_own_repeat_is_not():
    room = classroom("accuracy")
    early, better = model("accuracy", 50, quirks=0.6), model("accuracy", 51, quirks=0.2)
    source = room.add([early, better, better.copy()])
    assert room.flagged() == set()
    cheat = room.add([early])
    assert room.flagged() == {(Sign.ALIKE, source), (Sign.ALIKE, cheat)}


@pytest.mark.parametrize(("copies", "flagged"), [(3, 4), (4, 0)])
def test_a_ring_is_one_flag_and_a_crowd_is_only_listed(copies, flagged):
    room = classroom("accuracy")
    for _ in range(copies):
        room.add([room.predictions[0]])
    findings = room.inspect()
    assert sum(len(flag.submissions) for flag in findings.flags) == flagged
    assert [len(each.submissions) for each in findings.flags + findings.explained] == [copies + 1]


def test_the_same_simple_model_explains_the_same_file():
    forest = RandomForestRegressor(min_samples_leaf=2, random_state=42)
    forest.fit(X[ROWS:, None], Y[ROWS:])
    for predicted, reason in ((forest.predict(X[:ROWS, None]), "Forest"), (X[:ROWS] / 3, "line")):
        room = classroom("rmse")
        room.add([predicted]), room.add([predicted])
        findings = room.inspect()
        assert findings.flags == ()
        assert reason in findings.explained[0].reason


@pytest.mark.parametrize("metric", ["accuracy", "rmse"])
def test_known_labels_are_found(metric):
    rng = np.random.default_rng(0)
    for share, public_only, sign in ((0.6, False, Sign.TOO_GOOD), (0.4, True, Sign.PUBLIC_GAP)):
        room = classroom(metric)
        cheat = room.add([with_labels(room.solution, model(metric, 99), share, public_only, rng)])
        assert room.flagged() == {(sign, cheat)}


def test_the_first_good_model_in_a_weak_class_is_not_too_good():
    room, rng = Classroom(*challenge("accuracy")), np.random.default_rng(0)
    for _ in range(8):
        room.add([rng.integers(2, size=ROWS)])
    room.add([model("accuracy", 0, quirks=0)])
    assert room.flagged() == set()


def test_a_gap_that_everyone_has_is_not_flagged():
    room = Classroom(*challenge("rmse"))
    drift = np.isin(np.arange(ROWS), room.solution.private.rows)
    for seed in range(12):
        room.add([model("rmse", seed) + 2 * drift])
    assert room.flagged() == set()


def test_past_the_limit_the_best_teams_are_read(monkeypatch):
    monkeypatch.setattr(inspecting, "MOST_ROWS_READ", 5 * ROWS)
    room, read = classroom("accuracy"), []

    def load(pk):
        read.append(pk)
        return room.predictions[pk]

    findings = inspecting.inspect(room.solution, room.files, load, lambda: room.dataset)
    assert (findings.files, findings.teams_left_out) == (5, 7)
    assert min(room.files[pk].public for pk in read) == sorted(f.public for f in room.files)[-5]


def test_a_pipeline_is_plain_while_it_adds_little_to_the_starter():
    starter = CLASSIFICATION_STARTER
    tuned = starter.replace("LogisticRegression(", "SVC(C=7, gamma=0.3, ") + "# a b c d e f g\n" * 3
    assert adds_little(tuned, starter)
    assert not adds_little(tuned + "\n".join(f"step_{n} = {n}" for n in range(9)), starter)


def test_in_a_class_of_real_models_cheats_are_found_and_the_honest_are_not():
    tally = simulate_many("noisy-sine", classes=1, first_seed=7, teams=15)
    assert (tally["honest", "found"], tally["honest", "of"]) == (0, 15)
    for cheat in ("knows all labels", "knows 30% of the public labels"):
        assert tally[cheat, "found"] == 1


def test_the_same_season_repeated_is_listed_and_a_forecast_of_ones_own_is_flagged():
    install, rng = Install("page-views"), np.random.default_rng(0)
    week = install.baselines[-1]
    own = week + rng.normal(0, 300, len(week))
    for forecast, flags in ((np.resize(own[:168], len(week)), 0), (own, 1)):
        room = Classroom(install.solution, install.dataset)
        for predicted in (week, forecast, forecast):
            room.add([predicted])
        findings = room.inspect()
        assert (len(findings.flags), len(findings.explained)) == (flags, 1 - flags)
