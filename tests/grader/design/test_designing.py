import json
import subprocess
import sys
from dataclasses import asdict, replace

import numpy as np
import pandas as pd
import pytest
from markdown_it import MarkdownIt

from grader.design.choices import Choices
from grader.design.designing import design
from grader.grading import grade
from grader.metrics import METRICS
from grader.outcomes import InputError
from grader.structure import SplitKind
from grader.tasks import TASKS
from tests.grader.design.designed import as_text, designed, finding, labelled, measurements

TABLES = {
    "classification": labelled(200),
    "regression": measurements(200),
    "forecasting": measurements(200).assign(when=pd.date_range("2024-01-01", periods=200)),
    "clustering": labelled(200),
}
SUITABLE = [(t, m) for t in TASKS for m in METRICS if METRICS[m].takes in TASKS[t].kinds]


@pytest.mark.parametrize(("task", "metric"), SUITABLE)
def test_baselines_score_as_previewed_from_worst_to_best(task, metric):
    made = designed(TABLES[task], task=task, metric=metric)
    outcomes = [grade(made.publication.loaded, rung.predictions) for rung in made.baselines]
    scores = [(outcome.public[metric], outcome.private[metric]) for outcome in outcomes]
    assert scores == [(rung.public, rung.private) for rung in made.preview.baselines]
    public = [score for score, _ in scores]
    assert public == sorted(public, reverse=not METRICS[metric].higher_is_better)
    assert len({rung.hint for rung in made.baselines}) == len(made.baselines) >= 3


@pytest.mark.parametrize("task", TASKS)
def test_the_settled_choices_give_the_same_design(task):
    raw = TABLES[task].to_csv().encode()
    first = design(raw, Choices("Y", task=task, drop=("COLOUR",)), np.random.default_rng(5))
    again = design(raw, first.preview.settled, np.random.default_rng(5))
    assert replace(again, publication=None) == replace(first, publication=None)
    assert replace(again.publication, loaded=None) == replace(first.publication, loaded=None)
    assert json.loads(json.dumps(asdict(first.preview), allow_nan=False))["settled"]["task"] == task


def test_another_seed_deals_other_rows():
    assert len({designed(labelled(), seed=seed).publication.test for seed in range(2)}) == 2


def test_baselines_know_no_hidden_target():
    table, choices = TABLES["forecasting"], {"task": "regression", "split_column": "when"}
    changed = table.assign(y=table["y"].mask(table.index >= 120, 0.5 * table.index))
    files = [{b.predictions for b in designed(t, **choices).baselines} for t in (table, changed)]
    assert files[0] == files[1]


@pytest.mark.parametrize(
    ("name", "values", "task"),
    [
        ("y", np.arange(400) % 7 + 1, "classification"),
        ("y", np.arange(400) % 2 * 2.5, "classification"),
        ("y", np.arange(400) % 100, "regression"),
        ("label", np.arange(400) % 100, "classification"),
        ("y", np.arange(400) % 7 / 2, "regression"),
    ],
)
def test_numbered_classes_are_told_from_quantities(name, values, task):
    table = measurements().drop(columns="y").assign(**{name: values})
    assert designed(table, name).rules.task == task


def test_an_imbalance_is_not_ranked_by_accuracy_unless_chosen():
    table = measurements().assign(y=lambda t: np.where(t.y > t.y.quantile(0.9), "fraud", "usual"))
    made = designed(table)
    assert (made.rules.metrics[0], made.rules.positive_class) == ("f1_macro", "fraud")
    assert finding(made, "90% of the rows").mended
    assert not finding(designed(table, metric="accuracy"), "90% of the rows").mended
    assert designed(labelled()).rules.metrics[0] == "accuracy"


def test_rows_without_a_target_are_left_out():
    made = designed(measurements().assign(y=lambda t: t.y.mask(t.index < 7)))
    assert finding(made, "7 rows have no target").mended
    assert sum(bar.rows for bar in made.preview.distribution) == 393
    assert made.preview.outline.rows == 400


def test_a_clustering_hides_its_groups_and_skips_a_silhouette_across_gaps():
    made = designed(labelled().assign(a=lambda t: t.a.mask(t.index < 9)), task="clustering")
    assert list(as_text(made.publication.train)) == ["id", "a", "b", "colour"]
    assert made.rules.metrics == ("ari",)


def test_the_resolution_is_that_of_a_paired_test():
    made = designed(labelled(4_000))
    truth = as_text(made.publication.solution)
    rival, best = (as_text(rung.predictions)["y"] == truth["y"] for rung in made.baselines[-2:])
    differences = (best.astype(int) - rival)[truth["Usage"] == "Public"]
    stated = float(made.preview.resolution.split("about ")[1].split()[0])
    assert stated == pytest.approx(1.96 * differences.sem(), rel=0.25)


def test_column_names_stay_text_in_the_description():
    name = "<b>[x](y)</b> | *z* `q` _w_ &amp; a_b"
    made = designed(measurements().rename(columns={"a": name}), drop=("colour",))
    page = MarkdownIt("js-default", {"html": True}).render(made.description)
    assert "<td>&lt;b&gt;[x](y)&lt;/b&gt; | *z* `q` _w_ &amp;amp; a_b</td>" in page
    assert "colour" not in page


def test_each_stage_is_reported():
    stages = []
    raw = labelled(50).to_csv().encode()
    design(raw, Choices("y"), np.random.default_rng(0), stages.append)
    assert stages[:2] == ["Reading the table", "Looking for leaks"]


def test_the_choices_and_the_preview_import_no_heavy_library():
    code = "import sys, grader.design.preview; print({'pandas', 'sklearn'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


@pytest.mark.parametrize(
    ("choices", "message"),
    [
        ({"target": "z"}, 'no column "z" to predict. Choose from "a", "b", "colour", "y"'),
        ({"keep": ("z",)}, 'no column "z" to keep'),
        ({"target": "X 1"}, 'could be any of "x_1", "x.1"'),
        ({"drop": ("y",)}, '"y" is the target'),
        ({"keep": ("a",), "drop": ("A",)}, 'both to keep and to drop "a"'),
        ({"drop": ("a", "b", "colour", "x_1", "x.1")}, "No column is left"),
        ({"task": "ranking"}, 'no task "ranking"'),
        ({"metric": "rmse"}, "does not suit this task"),
        ({"target": "colour", "metric": "f1"}, "f1 is for two classes"),
        ({"positive_class": "maybe"}, '"maybe" is none of the classes'),
        ({"task": "regression"}, '"y" must hold numbers'),
        ({"target": "a", "task": "classification"}, "too many for classes"),
        ({"target": "x.1"}, "same in every row"),
        ({"split": SplitKind.GROUP}, "needs a column"),
        ({"split_column": "x_1"}, "empty in 10 of 400 rows"),
        ({"split_column": "y"}, '"y" is the target'),
        ({"split": SplitKind.TIME, "split_column": "colour"}, "needs dates or numbers"),
        ({"target": "a", "task": "forecasting", "split": SplitKind.GROUP}, "Split by time"),
        ({"public_share": 0.9}, "together below 1"),
    ],
)
def test_a_mistaken_choice_is_explained(choices, message):
    table = labelled().assign(x_1=lambda t: t.b.mask(t.index < 10), **{"x.1": 1})
    with pytest.raises(InputError, match=message):
        designed(table, **choices)


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (labelled().head(0), "no rows below the header"),
        (labelled().head(6), "needs 10 at least"),
        (measurements()[["y"]], "no column but the target"),
        (measurements()[["y"]].assign(again=lambda t: t.y), '"again" is left out'),
        (measurements(12).assign(y=["a"] * 11 + ["b"]), "Only one class"),
    ],
)
def test_a_table_that_makes_no_challenge_is_explained(table, message):
    with pytest.raises(InputError, match=message):
        designed(table)
