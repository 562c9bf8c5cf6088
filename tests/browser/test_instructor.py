from playwright.sync_api import expect

from tests.tables import orchard


def sign_in(site, page, name):
    password = site.run("adduser", name, "--instructor").stdout.split()[-1]
    page.goto("/admin/")
    page.get_by_label("Username").fill(name)
    page.get_by_label("Password").fill(password)
    page.get_by_role("button", name="Sign in").click()


def test_the_status_page_says_when_it_has_lost_the_site(site, page):
    sign_in(site, page, "operator")
    page.goto("/admin/status/")
    warning = page.get_by_text("The site is not answering")
    expect(warning).to_be_hidden()
    page.context.set_offline(True)
    expect(warning).to_be_visible()
    page.context.set_offline(False)
    expect(warning).to_be_hidden()


def test_an_instructor_turns_a_table_into_a_challenge(site, page):
    sign_in(site, page, "lecturer")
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
