import re

import pytest

from challenges.authoring.reveal import reveal
from challenges.models import Score
from grader.plots.feedback import Plot
from grader.rules import CustomMetric, Rules
from tests.toy import (
    LABELS,
    PIPELINE,
    ROWS,
    change_rules,
    make_toy,
    predictions,
    run_jobs,
    solution,
)

MAJORITY = b"0\n" * 2 * ROWS


def plots(person, result):
    return {p["name"]: p for p in person.get(f"/submissions/{result['id']}/plots").json()["items"]}


def matrix(person, result):
    return person.get(f"/submissions/{result['id']}/confusion").json()


def test_the_api_lists_the_plots_and_serves_them(toy, student):
    listed = plots(student, student.score(24))
    assert list(listed) == ["confusion", "predictions", "roc"]
    assert (listed["roc"]["url"], "probabilities" in listed["roc"]["withheld"]) == (None, True)
    url = listed["confusion"]["url"]
    light, dark = student.api.get(url), student.api.get(url, {"dark": "true"})
    assert (light["Content-Type"], light.content[:4]) == ("image/png", b"\x89PNG")
    assert light.content != dark.content
    unknown = student.api.get(url.replace("confusion", "nonsense"))
    assert (unknown.status_code, "confusion, predictions" in unknown.text) == (404, True)


def test_true_values_wait_for_a_running_copy_with_the_same_rows(toy, student):
    twin = make_toy("twin")
    make_toy("draft", published=False)
    make_toy("other", truth=solution(LABELS[::-1]))
    result = student.score(24, 0)
    before = matrix(student, result)
    reveal(toy)
    assert matrix(student, result) == before
    reveal(twin)
    assert matrix(student, result)["rows"] == "public and private"


def test_the_matrix_is_of_the_public_rows_for_everyone_until_the_reveal(toy, student, instructor):
    result = student.score(24, 0)
    address = f"/submissions/{result['id']}"
    picture = student.browser.get(f"{address}/plots/confusion.png").content
    assert matrix(instructor, result) == matrix(student, result)
    assert matrix(student, result) == {
        "rows": "public",
        "classes": ["0", "1"],
        "last_is_rest": False,
        "counts": [[12, 3], [3, 12]],
        "precision": [0.8, 0.8],
        "recall": [0.8, 0.8],
    }
    assert "0.800" in student.page(f"{address}/confusion/")
    sources = re.findall(r'src="(.*\.png.*?)"', student.page(f"{address}/feedback/"))

    reveal(toy)
    assert matrix(student, result)["counts"] == [[12, 18], [18, 12]]
    assert student.browser.get(f"{address}/plots/confusion.png").content != picture
    assert len(sources) == 2
    assert not any(f'"{source}"' in student.page(f"{address}/feedback/") for source in sources)


def test_a_corrected_solution_gives_a_new_matrix(toy, student):
    result = student.score(30)
    assert matrix(student, result)["recall"] == [1, 1]
    change_rules(toy, toy.revision.rules, solution([1 - label for label in LABELS]))
    run_jobs()
    assert matrix(student, result)["recall"] == [0, 0]


def test_a_handful_of_public_rows_get_no_matrix(student):
    make_toy(truth=solution().replace(b"Public", b"Private", 11))
    result = student.score(30)
    assert "fewer than 20 public rows" in plots(student, result)["confusion"]["withheld"]
    for name in ("confusion", "plots/confusion.png"):
        assert student.get(f"/submissions/{result['id']}/{name}").status_code == 403


def test_a_plot_is_drawn_when_first_asked_for_and_once(toy, student, monkeypatch):
    drawn = []
    monkeypatch.setattr(Plot, "render", lambda plot, *_: drawn.append(plot.name) or b"picture")
    address = f"/submissions/{student.score(24)['id']}"
    assert "<summary>Confusion matrix" in student.page(f"{address}/")
    student.page(f"{address}/feedback/")
    assert drawn == []
    student.browser.get(f"{address}/plots/predictions.png")
    student.get(f"{address}/plots/predictions.png")
    assert drawn == ["predictions"]


def test_a_hint_comes_with_the_score(toy, student):
    result = student.send(MAJORITY)
    assert "majority class" in result["hints"][0]
    for page in ("/submissions/{}/", "/submissions/{}/feedback/", "/c/toy/submissions/"):
        assert "majority class" in student.page(page.format(result["id"]))
    assert "inverted" in student.score(0)["hints"][0]
    assert student.score(27)["hints"] == []


def test_hidden_test_rows_give_no_plot_and_no_hint_even_after_the_reveal(student):
    toy = make_toy(accepts="pipelines")
    result = student.send(PIPELINE.replace(b"rows % 2", b"rows * 0"), name="model.py")
    address = f"/submissions/{result['id']}"
    assert Score.objects.get(submission=result["id"]).hints
    for _ in range(2):
        assert (student.get(address).json()["hints"], plots(student, result)) == ([], {})
        assert "are hidden" in student.page(f"{address}/feedback/")
        assert ".png" not in student.page(f"{address}/")
        for name in ("confusion", "plots/confusion.png", "plots/predictions.png"):
            assert student.get(f"{address}/{name}").status_code == 404
        toy.refresh_from_db()
        if not toy.is_revealed:
            reveal(toy)


@pytest.mark.parametrize("why", ["rejected", "no longer readable"])
def test_without_a_score_there_is_no_plot(toy, student, why):
    result = student.send(b"nonsense" if why == "rejected" else predictions())
    if why != "rejected":
        Score.objects.update(public=None, public_metrics={})
    assert plots(student, result) == {}
    assert re.search(
        "nothing to plot|No plots", student.page(f"/submissions/{result['id']}/feedback/")
    )
    assert student.get(f"/submissions/{result['id']}/confusion").status_code == 404


def test_a_custom_metric_has_the_plots_and_hints_of_its_task(toy, student):
    source = "def score(solution, submission, row_id_column_name):\n    return 0.5"
    own = CustomMetric("Own", source, higher_is_better=True, takes="label")
    change_rules(toy, Rules("classification", ("custom",), custom=own))
    run_jobs()
    result = student.send(MAJORITY)
    assert "majority class" in result["hints"][0]
    assert matrix(student, result)["precision"] == [0.5, None]
