from io import BytesIO

import pandas as pd
from playwright.sync_api import expect


def test_a_hint_and_the_plots_come_though_the_site_is_busy(site, new_device, tmp_path):
    page = new_device(color_scheme="dark")
    page.goto("/accounts/signup/?next=/c/spiral/")
    page.get_by_label("Username").fill("plotter")
    page.get_by_label("Password", exact=True).fill("quite a long one")
    page.get_by_label("Password (again)").fill("quite a long one")
    page.get_by_role("button", name="Sign up").click()
    test = pd.read_csv(BytesIO(page.request.get("/c/spiral/files/test.csv").body()), index_col="id")
    test.assign(arm=1).arm.to_csv(file := tmp_path / "ones.csv")

    asked = []

    def busy_at_first(route):
        asked.append(route.request.url)
        route.fulfill(status=429) if len(asked) == 1 else route.continue_()

    page.route("**/plots/*", busy_at_first)
    page.get_by_label("Drop your predictions here").set_input_files(file)
    expect(page.locator(".hint")).to_contain_text("for every row")
    assert asked == []
    page.locator("summary", has_text="Confusion matrix").click()
    expect(page.locator(".main-plot img[data-drawn]")).to_be_visible()
    assert [url.endswith("dark") for url in asked] == [True, True]

    page.get_by_role("link", name="Plots and feedback").click()
    expect(page.locator(".gallery img[data-drawn]")).to_have_count(2)
    page.get_by_role("link", name="See it as a table").click()
    expect(page.locator(".hit").last).to_have_text("2,500")
