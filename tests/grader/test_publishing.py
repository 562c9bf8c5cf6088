import io

import pandas as pd
import pytest

from grader.outcomes import InputError
from grader.publishing import prepare
from grader.rules import Rules
from grader.tasks import TASKS
from tests.grader.building import IDS, LABELS, NUMBERS, SPECIES, files, lines, refusal, scored

TRAIN, TEST, SOLUTION = files(LABELS)


def publish(*metrics, task="classification", train=TRAIN, test=TEST, solution=SOLUTION, **rules):
    return prepare(train, test, solution, Rules(task, metrics, **rules))


def frame(raw):
    return pd.read_csv(io.BytesIO(raw))


@pytest.mark.parametrize("task", TASKS.values(), ids=TASKS)
def test_every_tasks_sample_scores(task):
    train = TRAIN if task.supervised else TEST
    publication = publish(*task.default_metrics, task=task.name, train=train)
    outcome = scored(publication.loaded, publication.sample)
    assert None not in (*outcome.public.values(), *outcome.private.values())
    assert outcome.notes == publication.notes == ()
    assert (publication.train, publication.test, publication.solution) == (train, TEST, SOLUTION)


@pytest.mark.parametrize(
    ("task", "metric", "known", "start"),
    [
        ("classification", "accuracy", [0, 1, 1, 1], b"id,target\n0,1\n"),
        ("classification", "log_loss", [0, 1, 1, 1], b"id,target\n0,0.75\n"),
        ("classification", "log_loss", [0, 1, 2, 2], b"id,0,1,2\n0,0.25,0.25,0.5\n"),
        ("regression", "rmse", [2, 3], b"id,target\n0,2.5\n"),
    ],
)
def test_the_sample_comes_from_the_training_rows(task, metric, known, start):
    assert prepare(*files(LABELS, classes=known), Rules(task, (metric,))).sample.startswith(start)


def test_a_spreadsheets_files_come_out_clean():
    rows = '007;1.234,50;"Zoë, Jo";{}\n008;;"two\nlines";2,5\n'
    publication = publish(
        "mae",
        task="regression",
        train=("Prices\n\nID;Area;Owner;PRICE\n" + rows.format("1,5")).encode("cp1252"),
        test=b"ID;Area;Owner\n001;2,25;A\n002;3;B\n",
        solution=b"Id;Price;usage\n002;4,5;private\n001;3,5;public\n",
    )
    assert publication.train.decode() == (
        'Id,Area,Owner,Price\n007,1234.50,"Zoë, Jo",1.5\n008,,"two\nlines",2.5\n'
    )
    assert publication.solution == b"Id,Price,Usage\n002,4.5,Private\n001,3.5,Public\n"
    assert frame(publication.test)["Area"].tolist() == [2.25, 3]
    assert (publication.columns, publication.train_rows) == (("Id", "Area", "Owner", "Price"), 2)
    assert 'The training file: Read the commas in "Area" as decimal marks.' in publication.notes


def test_a_columns_marks_are_decided_across_the_files():
    publication = publish(
        "mae",
        task="regression",
        train=b"id;x;y\n5;1.200;1.500,5\n6;700;800\n",
        test=b"id;x\n0;1.300,5\n1;900\n",
        solution=b"id;y\n0;1.400\n1;900\n",
    )
    assert publication.train == b"id,x,y\n5,1200,1500.5\n6,700,800\n"
    assert publication.solution == b"id,y,Usage\n0,1400,Public\n1,900,Public\n"


def test_a_file_with_another_separator_keeps_its_own_marks():
    def solution(train):
        test, truth = b"id\n0\n1\n", b"id,y\n0,1.400\n1,2.125\n"
        return publish("mae", task="regression", train=train, test=test, solution=truth).solution

    assert b"0,1.400," in solution(b"id;y\n5;1,5\n6;2\n")
    with pytest.raises(InputError, match=r"solution file.*could be 1\.4 or 1400"):
        solution(b"id;y\n5;1.500,5\n6;800\n")


@pytest.mark.parametrize(
    ("feature", "target"), [("usage", "y"), ("x", "usage"), ("x", "Usage"), ("Y", "y")]
)
@pytest.mark.parametrize(("header", "row"), [("", ""), (",Usage", ",Public")])
def test_a_name_alone_is_no_leak(feature, target, header, row):
    test = lines(f"id,{feature}", "{0},{0}.5", IDS)
    publication = publish(
        "mae",
        task="regression",
        train=lines(f"id,{feature},{target}", "10{0},{0},{1}", IDS, NUMBERS),
        test=test,
        solution=lines(f"id,{target}{header}", "{},{}" + row, IDS, NUMBERS),
    )
    assert publication.test == test
    whole = lines(f"id,{feature},{target}", "{0},{0}.5,{1}", IDS, NUMBERS)
    assert scored(publication.loaded, whole).public == {"mae": 0}
    assert "No predictions" in refusal(publication.loaded, test)


def test_both_files_may_count_their_own_rows_from_zero():
    train = lines("id,age,target", "{},{},{}", IDS, range(12), LABELS)
    assert publish("accuracy", train=train).train == train


def test_a_class_that_training_lacks_is_noted():
    publication = prepare(*files([0, 1, 2] * 4, classes=[0, 1]), Rules("classification", ("f1",)))
    assert "4 of the hidden rows" in publication.notes[0]


def solution_of(truth, **layout):
    return files(truth, **layout)[2]


COPIED = frame(TEST).assign(target=LABELS).to_csv(index=False).encode()
UNSOUND = [
    (["accuracy"], {"test": COPIED}, "test file.*show students the answers"),
    (["accuracy"], {"test": lines("id,TARGET", "{},", IDS)}, "would show students the answers"),
    (["accuracy"], {"test": lines("id,y_true", "{},{}.0", IDS, LABELS)}, '"y_true" would show'),
    (["accuracy"], {"test": lines("id,usage", "{},Public", IDS)}, "which rows are public"),
    (["accuracy"], {"test": TEST + b"99,40\n"}, r"test file.*unknown \(first: 99\)"),
    (["accuracy"], {"test": TEST + b"3,40\n"}, "test file.*repeated"),
    (["accuracy"], {"test": b"age\n1\n"}, 'test file: There is no column "id"'),
    (["accuracy"], {"train": COPIED}, "training file: It holds 12 test rows"),
    (["accuracy"], {"train": TRAIN + b"3,43.0,1\n"}, "training file: It holds 1 test row"),
    (["accuracy"], {"train": TEST}, 'training file: There is no column "target"'),
    (["accuracy"], {"train": TRAIN + b"99,1,\n"}, "training file.*empty.*first rows: 21"),
    (["accuracy"], {"train": b"id,a,a,target\n50,1,2,0\n51,1,2,1\n"}, 'named "a"'),
    (["accuracy"], {"train": b"id,target\n50,1\n"}, 'Every row has the class "1"'),
    (["accuracy"], {"train": TRAIN + b"99,1,NA\n"}, "training file.*empty, NaN"),
    (["accuracy"], {"train": b"%PDF-1.4"}, "training file.*a PDF"),
    (["accuracy"], {"solution": SOLUTION + b"3,1,Public\n"}, "solution file.*repeated"),
    (["accuracy"], {"solution": solution_of([*LABELS[:11], ""])}, "solution file.*empty.*id: 11"),
    (["accuracy"], {"solution": solution_of([*LABELS[:11], "NaN"])}, "solution file.*empty"),
    (["accuracy"], {"solution": solution_of(LABELS, usage="Private")}, "No row is public"),
    (["accuracy"], {"solution": solution_of(LABELS, usage="Hidden")}, "Usage has 12 other"),
    (["accuracy"], {"solution": lines(None, "{},{}", IDS, LABELS)}, "values, not names"),
    (["accuracy"], {"solution": COPIED}, "solution file: Its columns are"),
    (["accuracy"], {"solution": solution_of(SPECIES)}, "None of its labels"),
    (["accuracy"], {"task": "ranking"}, "no task"),
    ([], {}, "needs a metric"),
    (["f2"], {}, "no metric"),
    (["rmse"], {}, "does not suit"),
    (["f1", "f1"], {}, "twice"),
    (["accuracy", "roc_auc"], {}, "one file cannot serve both"),
    (["f1"], {"train": files(SPECIES)[0]}, "f1 is for two classes"),
    (["f1"], {"positive_class": "7"}, "none of the classes"),
    (["log_loss"], {"solution": solution_of([0, 1, 2] * 4)}, "no model can give its probability"),
    (["roc_auc"], {"solution": solution_of([0, 1] * 3 + [1] * 6)}, "undefined on the private"),
    (["r2"], {"task": "regression", "solution": solution_of([0.1] * 12)}, "on the public"),
    (["rmsle"], {"task": "regression", "solution": solution_of(NUMBERS)}, "undefined"),
    (["mae"], {"task": "regression", "solution": solution_of(SPECIES)}, "no numbers"),
    (["mase"], {"task": "forecasting", "season": 20}, "more rows than the season"),
    (["mase"], {"task": "forecasting", "season": 0}, "season must be"),
    (["ari"], {"task": "clustering"}, "hidden groups"),
    (["silhouette"], {"task": "clustering", "train": TEST, "min_cluster_size": 7}, "sample"),
]


@pytest.mark.parametrize(("metrics", "changes", "message"), UNSOUND, ids=[c[2] for c in UNSOUND])
def test_an_unsound_challenge_is_refused(metrics, changes, message):
    with pytest.raises(InputError, match=message):
        publish(*metrics, **changes)
