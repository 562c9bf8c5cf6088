from playwright.sync_api import expect

from tests.tables import orchard


def test_an_instructor_turns_a_table_into_a_challenge(site, page):
    password = site.run("adduser", "lecturer", "--instructor").stdout.split()[-1]
    page.goto("/admin/")
    page.get_by_label("Username").fill("lecturer")
    page.get_by_label("Password").fill(password)
    page.get_by_role("button", name="Sign in").click()

    page.get_by_role("link", name="New challenge").click()
    table = {"name": "harvest.csv", "mimeType": "text/csv", "buffer": orchard()}
    page.get_by_label("Table").set_input_files(table)
    page.get_by_role("button", name="Upload").click()
    page.get_by_role("radio", name="ripe").check()
    page.get_by_role("button", name="Preview").click()

    expect(page.locator(".findings")).to_contain_text('"crate" is left out')
    expect(page.get_by_role("checkbox", name="crate")).not_to_be_checked()
    page.get_by_label("Rank by").select_option("roc_auc")
    page.get_by_role("button", name="Update the preview").click()
    expect(page.get_by_role("heading", name="Baselines, by")).to_contain_text("AUC")

    page.get_by_label("Title").fill("Which apples are ripe?")
    page.get_by_role("button", name="Publish").click()
    expect(page.locator(".messagelist")).to_contain_text(f"{site.url}/c/harvest/")

    page.context.clear_cookies()
    page.goto("/")
    page.get_by_role("link", name="Which apples are ripe?").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="test.csv").click()
    assert download.value.path().read_text().startswith("id,weight,colour\n")
