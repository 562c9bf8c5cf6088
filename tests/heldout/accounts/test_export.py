import io
import json
import zipfile

from challenges.authoring.editing import edit_challenge
from challenges.authoring.reveal import reveal
from challenges.models import Score, Submission, Team
from challenges.teams import forming
from tests.toy import predictions

TEAM = "challenges/toy/team.json"


def export(person):
    sent = b"".join(person.browser.get("/accounts/export/").streaming_content)
    with zipfile.ZipFile(io.BytesIO(sent)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def test_it_holds_their_account_results_and_files_and_nobody_elses(toy, student, rival):
    rival.score(30)
    sent = student.send(predictions(10, 20), name="my: try?.csv")
    files = export(student)
    assert files.pop(f"challenges/toy/files/{sent['id']}-my_try_.csv") == predictions(10, 20)
    [result] = json.loads(files.pop(TEAM))["submissions"]
    assert (result["public_score"], result["sent_by_you"]) == (0.3333, True)
    account = files.pop("account.json").decode()
    assert (json.loads(account)["username"], files) == ("student", {})
    assert student.user.tokens.get().digest not in account
    assert student.user.password not in account


def test_nothing_in_it_depends_on_what_is_hidden(toy, student):
    student.score(10, 20)
    before = export(student)
    Score.objects.update(private=0.123456, private_metrics={"accuracy": 0.123456})
    Score.objects.update(private_fault="for the instructor")
    Submission.objects.update(fault="for the instructor", predictions=toy.revision.solution.name)
    assert export(student) == before
    reveal(toy)
    assert json.loads(export(student)[TEAM])["submissions"][0]["private_score"] == 0.1235


def test_where_the_pages_are_closed_to_them_they_get_only_their_uploads(toy, student, rival):
    own = f"other-files/{student.score(10)['id']}-mine.csv"
    forming.join(rival.user, Team.objects.get(name="student").invite)
    rival.score(30)
    forming.leave(student.user, toy)
    assert json.loads(export(student)[TEAM])["submissions"] == []
    edit_challenge(toy, {"published": False})
    assert set(export(student)) == {"account.json", own}
