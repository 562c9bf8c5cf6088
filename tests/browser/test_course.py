import csv
from pathlib import Path

from playwright.sync_api import expect

from tests.browser.test_instructor import sign_in

SOLUTIONS = Path(__file__).parents[1] / "heldout" / "courses" / "lab" / "solutions"


def sign_up(page, name):
    page.get_by_label("Username").fill(name)
    for field in page.locator("input[type=password]").all():
        field.fill("a long enough phrase")
    page.get_by_role("main").get_by_role("button", name="Sign up").click()


def test_anyone_practises_with_the_built_in_lab(page):
    page.goto("/")
    page.get_by_role("link", name="Evaluating models").click()
    page.get_by_role("link", name="RMSE, MAE and R²").click()
    page.get_by_role("main").get_by_role("link", name="Sign up").click()
    sign_up(page, "practiser")

    source = (SOLUTIONS / "regression-metrics" / "right.py").read_bytes()
    wrong = source + b"\ndef rmse(y_true, y_pred):\n    return ((y_true - y_pred) ** 2).mean()\n"
    file = {"name": "metrics.py", "mimeType": "text/plain"}
    page.locator("#file").set_input_files(file | {"buffer": wrong})
    expect(page.locator("#result .earned")).to_have_text("2", timeout=90_000)
    expect(page.locator("#result details[open]")).to_contain_text("Expected")
    expect(page.locator("#mark")).to_contain_text("2 of 3")

    page.locator("#file").set_input_files(file | {"buffer": source})
    expect(page.locator("#mark")).to_contain_text("3 of 3")
    expect(page.locator("#history li")).to_have_count(2)


def downloaded_rows(page, control):
    with page.expect_download() as download:
        control.click()
    return list(csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines()))


def test_an_instructor_takes_the_lab_from_a_new_course_to_a_file_of_grades(site, page, new_device):
    sign_in(site, page, "convenor")
    page.get_by_role("link", name="New course").click()
    page.get_by_label("Name").fill("Statistics")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="New assignment").click()
    page.get_by_label("Due").fill("2099-05-01T17:00")
    page.get_by_role("button", name="Create").click()
    expect(page.locator(".messagelist")).to_contain_text("is published")

    page.goto("/courses/statistics/people/")
    roster = b"Student ID,Last name,First name,Section\n0042,Placeholder,A,Tuesday\n"
    file = {"name": "roster.csv", "mimeType": "text/csv", "buffer": roster}
    page.locator("#roster-file").set_input_files(file)
    page.get_by_role("button", name="Preview the import").click()
    page.get_by_role("button", name="Import", exact=True).click()
    [invited] = downloaded_rows(page, page.get_by_role("link", name="Download personal links"))

    student = new_device()
    student.goto(invited["Link"])
    student.get_by_role("button", name="Sign up").click()
    sign_up(student, "enrolled")
    student.get_by_role("button", name="That is me").click()
    student.get_by_role("link", name="Evaluating models").click()
    lab = student.url
    student.get_by_role("link", name="Which tree would you trust?").click()
    student.locator("form[action$='/answer/'] textarea").fill("The deep tree **overfits**.")
    student.locator("form[action$='/answer/'] button").last.click()
    expect(student.locator("#mark")).to_contain_text("Not marked yet")
    student.goto(f"{lab}parts/regression-metrics/")
    student.locator("#file").set_input_files(SOLUTIONS / "regression-metrics" / "mse_for_rmse.py")
    expect(student.locator("#mark")).to_contain_text("2 of 3", timeout=90_000)

    page.goto(f"{lab}gradebook/")
    page.get_by_role("link", name="1 to mark").click()
    expect(page.locator(".marking strong").last).to_have_text("overfits")
    expect(page.get_by_label("Points, of 3")).to_be_focused()
    page.keyboard.type("2,5")
    page.keyboard.press("Tab")
    page.keyboard.type("Say how to choose the depth.")
    page.keyboard.press("Control+Enter")
    page.get_by_role("link", name="Back to the gradebook").click()

    page.get_by_role("button", name="Export").click()
    [row] = downloaded_rows(page, page.get_by_role("button", name="Download for 1 of 1"))
    expected = {
        "name": "Placeholder, A",
        "student ID": "0042",
        "regression-metrics points": "2.0",
        "which-tree points": "2.5",
        "which-tree comment": "Say how to choose the depth.",
        "total": "",  # the other parts are still open
        "possible": "23.0",
    }
    assert {name: row[name] for name in expected} == expected
