from pathlib import Path

from playwright.sync_api import expect

SOLUTIONS = Path(__file__).parents[1] / "heldout" / "courses" / "lab" / "solutions"


def sign_up(page, name):
    page.get_by_role("main").get_by_role("link", name="Sign up").click()
    page.get_by_label("Username").fill(name)
    for field in page.locator("input[type=password]").all():
        field.fill("a long enough phrase")
    page.get_by_role("main").get_by_role("button", name="Sign up").click()


def test_anyone_practises_with_the_built_in_lab(page):
    page.goto("/")
    page.get_by_role("link", name="Evaluating models").click()
    page.get_by_role("link", name="RMSE, MAE and R²").click()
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
