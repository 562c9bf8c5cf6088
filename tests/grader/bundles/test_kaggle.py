import gzip

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import log_loss

from grader.bundles import from_files
from grader.outcomes import InputError
from grader.publishing import prepare
from tests.grader.building import scored, workbook, zipped

RANDOM = np.random.default_rng(0)
SHIP = pd.DataFrame(
    {
        "PassengerId": range(1, 201),
        "Age": RANDOM.integers(1, 80, 200),
        "Fare": RANDOM.uniform(5, 90, 200).round(2),
        "Port": RANDOM.choice(["C", "Q", "S"], 200),
        "Survived": RANDOM.integers(0, 2, 200),
    }
)
TRAIN, HIDDEN = SHIP[:140], SHIP[140:]
TEST = HIDDEN.drop(columns="Survived")
ANSWERS = HIDDEN[["PassengerId", "Survived"]]
USAGE = ["Public", "Private"] * 30
STATUS = pd.Series(RANDOM.choice(["C", "CL", "D"], 200))


def csv(table):
    return table.to_csv(index=False).encode()


def competition(train=TRAIN, test=TEST, solution=ANSWERS, **others):
    tables = {"train": train, "test": test, "solution": solution.assign(Usage=USAGE), **others}
    return {f"{name}.csv": csv(table) for name, table in tables.items()}


def with_target(values):
    return competition(
        TRAIN.assign(Survived=values[:140]), TEST, ANSWERS.assign(Survived=values[140:])
    )


def published(files, **keywords):
    blueprint = from_files(files, **keywords).blueprint
    return prepare(blueprint.train, blueprint.test, blueprint.solution, blueprint.rules)


def is_perfect(files, answers=ANSWERS):
    outcome = scored(published(files).loaded, csv(answers))
    return outcome.public["accuracy"] == outcome.private["accuracy"] == 1


def test_a_competition_keeps_its_own_names():
    files = competition(gender_submission=ANSWERS.assign(Survived=0))
    bundle = from_files(files, fallback_name="titanic")
    assert (bundle.blueprint.slug, bundle.blueprint.title) == ("titanic", "Titanic")
    assert bundle.blueprint.train == files["train.csv"]
    assert "classification, since no task was given" in bundle.notes[0]
    assert published(files).sample.startswith(b"PassengerId,Survived\n141,")
    assert is_perfect(files)


@pytest.mark.parametrize(
    ("usual", "name", "save"),
    [
        ("train.csv", "train.csv.zip", lambda raw: zipped({"train.csv": raw})),
        ("train.csv", "Training_Data.CSV", bytes),
        ("train.csv", "titanic_train.csv", bytes),
        ("test.csv", "test.csv.gz", gzip.compress),
        ("test.csv", "Test.xlsx", lambda _: workbook([[*TEST], *TEST.to_numpy().tolist()])),
        ("solution.csv", "Solutions.csv", bytes),
        ("solution.csv", "answer_key.csv", bytes),
    ],
)
def test_tables_are_found_under_other_names(usual, name, save):
    files = competition()
    files[name] = save(files.pop(usual))
    assert is_perfect(files)


@pytest.mark.parametrize(
    ("values", "task"),
    [
        (STATUS, "classification"),
        (SHIP.Age % 7, "classification"),
        (SHIP.Fare * 1.5 + SHIP.Age, "regression"),
        (RANDOM.integers(50_000, 900_000, 200), "regression"),
    ],
)
def test_the_task_follows_from_the_target(values, task):
    assert published(with_target(values)).loaded.rules.task == task


def test_a_target_that_no_training_row_has_makes_a_clustering():
    assert published(competition(TRAIN.drop(columns="Survived"))).loaded.rules.task == "clustering"


def test_what_is_asked_for_outweighs_the_guess():
    rules = from_files(competition(), metric="mae").blueprint.rules
    assert (rules.task, rules.metrics) == ("regression", ("mae", "rmse", "r2"))
    bundle = from_files(competition(), task="classification", metric="log_loss")
    assert (bundle.blueprint.rules.metrics, bundle.notes) == (("log_loss",), ())


@pytest.mark.parametrize("name", ["sample_submission", "sampleSubmission", "submission_example"])
def test_a_sample_of_probabilities_suggests_a_metric_of_them(name):
    bundle = from_files(competition(**{name: ANSWERS.assign(Survived=0.5)}))
    assert bundle.blueprint.rules.metrics[0] == "roc_auc"
    assert "the files hold probabilities" in bundle.notes[1]


def test_a_solution_of_id_and_expected_takes_the_names_of_the_data():
    assert is_perfect(competition(solution=ANSWERS.set_axis(["Id", "Expected"], axis=1)))


def test_a_test_table_without_ids_is_numbered_as_the_solution_counts():
    answers = pd.DataFrame({"ImageId": range(1, 61), "Survived": ANSWERS.Survived.to_numpy()})
    files = competition(TRAIN.iloc[:, 1:], TEST.iloc[:, 1:], answers[::-1])
    assert published(files).test == csv(TEST.assign(PassengerId=range(1, 61))).replace(
        b"PassengerId", b"ImageId"
    )


@pytest.mark.parametrize("prefix", ["", "Status_"])
@pytest.mark.parametrize("training_too", [False, True])
def test_a_column_for_each_class_becomes_one_target(prefix, training_too):
    marks = pd.get_dummies(STATUS, dtype=int).add_prefix(prefix).iloc[:, ::-1]
    features = TRAIN.drop(columns="Survived")
    train = features.join(marks) if training_too else features.assign(Status=STATUS, Remark="x")
    solution = published(competition(train, TEST, TEST[["PassengerId"]].join(marks))).loaded
    guess = pd.DataFrame(RANDOM.dirichlet([1, 1, 1], 60), TEST.index, marks.columns)
    outcome = scored(solution, csv(TEST[["PassengerId"]].join(guess)))
    expected = log_loss(marks[140::2].to_numpy(), guess[::2].to_numpy())
    assert solution.rules.metrics[0] == "log_loss"
    assert outcome.public["log_loss"] == pytest.approx(expected)


def test_harmless_files_become_attachments():
    harmless = {
        "data_description.txt": b"Survived: 0 = no, 1 = yes\nPort:\n  C Cherbourg\n  Q Cobh\n",
        "ports.csv": b"Port,Country\nC,France\nQ,Ireland\nS,England\n",
        "deck.png": b"\x89PNG",
    }
    bundle = from_files(competition() | harmless | {"Description.md": b"# Ship\r\n"})
    assert (bundle.attachments, bundle.blueprint.description) == (harmless, "# Ship\n")
    assert "data_description.txt, deck.png, ports.csv" in bundle.notes[-1]


DOUBTFUL = {
    "solution_old.csv": b"a,b\n1,2\n",
    "test_labels.csv": csv(ANSWERS),
    "sample_submission.csv": csv(ANSWERS),
    "my_submission.csv": csv(ANSWERS),
    "train.csv.zip": zipped({"train.csv": csv(SHIP)}),
    "full.csv": csv(SHIP),
    "renamed.csv": csv(ANSWERS[:45].set_axis(["a", "b"], axis=1)),
    "in_order.csv": csv(ANSWERS.Survived.map({0: "died", 1: "lived"}).rename("fate")),
    "original.csv": csv(SHIP.iloc[:, 1:].rename(columns={"Survived": "fate"})),
    "packed.zip": zipped({"a.csv": csv(ANSWERS), "b.csv": b""}),
    "notes.txt": str(ANSWERS.Survived.tolist()).encode(),
    "fates.txt": "\n".join(ANSWERS.Survived.map({0: "died", 1: "lived"})).encode(),
    "description.md": csv(ANSWERS),
    "explore.ipynb": b'{"cells": []}',
    "split.py": b"SEED = 1",
    "slides.pdf": b"%PDF-",
    "old/notes.txt": b"Hello",
}


@pytest.mark.parametrize("name", DOUBTFUL)
def test_what_may_hold_answers_is_left_out_with_a_note(name):
    bundle = from_files(competition() | {name: DOUBTFUL[name]})
    assert (bundle.attachments, bundle.blueprint.description) == ({}, "")
    assert any(name in note for note in bundle.notes)


def test_only_so_many_extra_files_are_looked_at():
    bundle = from_files(competition() | {f"{number}.txt": b"Hello" for number in range(30)})
    assert len(bundle.attachments) == 20


SEVERAL = TEST[["PassengerId"]].assign(toxic=1, rude=1)


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({}, "training table is missing. There are no files"),
        ({"train.csv": csv(TRAIN), "test.csv": csv(TEST)}, "Add it as solution.csv"),
        (
            dict.fromkeys(["train.csv", "test.csv", "a_solution.csv", "b_solution.csv"], b""),
            "could be the solution",
        ),
        (competition() | {"test.csv": b"%PDF-"}, "The test file: The file appears to be a PDF"),
        (competition(solution=ANSWERS[["PassengerId"]]), "Give it the ids, the target"),
        (competition(solution=ANSWERS.assign(Weight=2)), "and no weights"),
        (competition(TRAIN.assign(toxic=1, rude=0), TEST, SEVERAL), "Row 1 does not have a 1"),
        (
            competition(TRAIN.assign(Boat=1), TEST, ANSWERS.rename(columns={"Survived": "y"})),
            'one of "Survived", "Boat"',
        ),
    ],
)
def test_a_competition_that_cannot_be_taken_is_refused_with_the_cause(files, cause):
    with pytest.raises(InputError) as refusal:
        from_files(files)
    assert cause in str(refusal.value)
