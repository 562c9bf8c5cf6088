import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from heldout.cli.score import score

FILES = {
    "solution": "id,y,Usage\n0,1,Public\n1,0,Public\n2,1,Public\n3,0,Private\n",
    "all-public": "id,y\n0,1\n1,0\n2,1\n3,0\n",
    "submission": "id,y\n0,1\n1,1\n2,1\n3,0\n",
    "no-ids": "1\n1\n0\n0\n",
    "short": "id,y\n0,1\n",
    "train": "y\n0\n2\n8\n",
    "test": "id,x\n0,0\n1,0\n2,5\n3,5\n",
}


@pytest.fixture(autouse=True)
def _files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        Path(name).write_text(text)


@pytest.mark.parametrize(
    ("arguments", "public", "private"),
    [
        ("solution submission --metric accuracy", 2 / 3, 1),
        ("all-public submission --metric mae", 0.25, None),
        ("all-public submission --metric recall --positive-class 0", 0.5, None),
        ("all-public submission --metric mase --train train --season 2", 0.25 / 8, None),
        ("all-public no-ids --metric silhouette --test test", 1, None),
        ("solution submission --metric roc_auc", 0.5, None),
    ],
)
def test_prints_one_json_object(arguments, public, private):
    result = CliRunner().invoke(score, arguments)
    assert result.exit_code == 0, result.stderr
    metric = arguments.split()[3]
    assert json.loads(result.stdout) == {"metric": metric, "public": public, "private": private}


def test_notes_go_to_standard_error():
    result = CliRunner().invoke(score, "solution no-ids --metric accuracy")
    assert "by their order" in result.stderr
    assert json.loads(result.stdout)["private"] == 1


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        ("solution short --metric accuracy", "3 ids are missing"),
        ("solution submission --metric f2", "no metric"),
        ("solution submission --metric mase", "--train"),
        ("solution submission --metric silhouette", "--test"),
        ("solution no-ids --metric silhouette --test test --min-cluster-size 3", "at least 3"),
        ("no-ids submission --metric accuracy", "The solution file"),
        ("solution absent --metric accuracy", "does not exist"),
    ],
)
def test_a_refusal_exits_with_2(arguments, reason):
    result = CliRunner().invoke(score, arguments)
    assert (result.exit_code, result.stdout) == (2, "")
    assert reason in result.stderr
