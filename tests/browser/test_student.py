import re

import pandas as pd
from playwright.sync_api import expect

from tests.running_site import outcome, upload

DROP = """text => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], "dropped.csv"));
    document.querySelector(".drop").dispatchEvent(
        new DragEvent("drop", {dataTransfer, bubbles: true, cancelable: true}));
}"""


def test_a_student_signs_up_submits_and_watches_the_board(site, page, tmp_path):
    page.goto("/")
    page.get_by_role("link", name="diabetes").click()
    page.get_by_role("button", name="Sign up").click()
    page.get_by_label("Username").fill("newcomer")
    page.get_by_label("Password", exact=True).fill("quite a long one")
    page.get_by_label("Password (again)").fill("quite a long one")
    page.get_by_role("button", name="Sign up").click()

    with page.expect_download() as download:
        page.get_by_role("link", name="test.csv").click()
    test = pd.read_csv(download.value.path(), index_col="id")
    page.evaluate("window.neverReloaded = true")

    # A file with a fault, then the same name again once it is mended.
    file = tmp_path / "submission.csv"
    guess = (test["age"] > 75).astype(int).rename("diabetes")
    guess.head(10).to_csv(file)
    page.get_by_label("Drop your predictions here").set_input_files(file)
    expect(page.locator("#result")).to_contain_text("ids are missing")
    guess.to_csv(file)
    page.get_by_label("Drop your predictions here").set_input_files(file)
    expect(page.locator(".public-score")).to_have_text(re.compile(r"0\.\d{4}"))
    expect(page.locator(".own-rank")).to_have_text(re.compile(r"1 of \d"))
    expect(page.locator("#attempts")).to_have_text(re.compile(r"19 of 20 .* 0?9:00 (GMT\+9|JST)"))

    page.evaluate(DROP, "0\n" * len(test))
    expect(page.locator("#result")).to_contain_text("Your best is still")
    expect(page.locator("#result .note").last).to_contain_text("order")
    with file.open("wb") as oversized:
        oversized.truncate(51 * 10**6)
    page.get_by_label("Drop your predictions here").set_input_files(file)
    expect(page.locator("#result")).to_contain_text("more than the limit of 50 MB")
    assert page.evaluate("window.neverReloaded")

    page.get_by_role("link", name="My submissions").click()
    expect(page.locator(".submission")).to_have_count(3)
    page.get_by_role("button", name="Pick").first.click()
    expect(page.get_by_role("button", name="Unpick")).to_have_count(1)

    page.get_by_role("link", name="Leaderboard").click()
    expect(page.locator(".own .rank")).to_have_text("1")
    with page.expect_response(lambda response: response.status == 304):
        page.evaluate("window.neverReloaded = true")
    better = ((test["age"] > 55) & (test["waist_cm"] > 100)).astype(int).rename("diabetes")
    with site.api("challenger") as api:
        outcome(api, upload(api, "diabetes", better.to_csv()))
    expect(page.locator(".own .rank")).to_have_text("2")
    assert page.evaluate("window.neverReloaded")
