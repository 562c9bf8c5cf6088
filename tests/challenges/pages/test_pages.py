import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from challenges.authoring.editing import edit_challenge
from challenges.authoring.reveal import reveal
from challenges.templatetags.heldout import score
from tests.toy import make_toy, predictions

IN_PLACE = {"HX-Request": "true"}


def send(person, headers, name="mine.csv"):
    file = SimpleUploadedFile(name, predictions())
    return person.browser.post("/c/toy/submit/", {"file": file}, headers=headers, follow=True)


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (0.5, "0.5000"),
        (-0.01234, "-0.01234"),
        (69_120.0, "69,120"),
        (0.0, "0.000"),
        (1e90, "1.000e+90"),
        (None, "–"),
    ],
)
def test_scores_show_four_digits(value, text):
    assert score(value) == text


def test_empty_pages_say_what_comes_next(student):
    assert "No challenges yet" in student.page("/")
    make_toy(baseline=False)
    assert "Nobody is on the board yet" in student.page("/c/toy/leaderboard/")
    assert "Nothing sent yet" in student.page("/c/toy/submissions/")


def test_the_overview_has_the_story_the_files_and_the_rungs(toy, visitor):
    page = visitor.page("/c/toy/")
    for part in ("Tell the two kinds apart", "sample_submission.csv", "Look at <code>size</code>"):
        assert part in page
    assert visitor.browser.get("/c/toy/training-plot.png").content.startswith(b"\x89PNG")


def test_a_description_can_neither_run_nor_load_anything(toy, visitor):
    text = "<script>a()</script> [b](javascript:c()) ![d](http://elsewhere.example/e.png) **f**"
    edit_challenge(toy, {"description": text, "title": "<i>g</i>"})
    page = visitor.page("/c/toy/")
    assert "<strong>f</strong>" in page
    for harm in ("<script>a", 'href="javascript', 'src="http', "<i>g"):
        assert harm not in page


def test_what_a_student_sent_stays_text(toy, student, instructor):
    student.upload(name="<b>name.csv")
    student.send(predictions().replace(b"\n0,0", b"\n0,<b>label"))
    page = student.page("/c/toy/submissions/")
    assert "&lt;b&gt;name" in page
    assert "&lt;b&gt;label" in page


def test_my_submissions_show_every_metric_and_private_ones_after_the_reveal(toy, student):
    student.score(24, 9)
    before = student.page("/c/toy/submissions/")
    assert ("Macro F1" in before, "0.8000" in before, "0.3000" in before) == (True, True, False)
    reveal(toy)
    assert "0.3000" in student.page("/c/toy/submissions/")


def test_uploading_works_without_javascript(toy, student):
    response = send(student, headers={})
    assert "<html" in response.text
    assert "mine.csv is safe with us" in response.text


def test_a_refused_upload_is_answered_in_place(toy, student):
    edit_challenge(toy, {"daily_limit": 1})
    send(student, IN_PLACE)
    refused = send(student, IN_PLACE)
    assert refused.status_code == 429
    assert refused.text.lstrip().startswith('<p class="notice error"')


def test_a_lapsed_session_reloads_the_page(toy, visitor):
    assert send(visitor, IN_PLACE)["HX-Refresh"] == "true"
