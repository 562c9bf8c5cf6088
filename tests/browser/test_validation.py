from playwright.sync_api import expect


def test_a_student_cross_validates_a_checked_pipeline(site, page):
    password = site.run("adduser", "folder").stdout.split()[-1]
    page.goto("/c/weather/")
    page.get_by_role("button", name="Sign in to run it").click()
    page.get_by_label("Username").fill("folder")
    page.get_by_label("Password").fill(password)
    page.get_by_role("button", name="Sign in").click()
    page.get_by_role("button", name="Check").click()
    page.get_by_role("button", name="Cross-validate").click(timeout=60_000)

    section = page.get_by_role("region", name="Cross-validation")
    expect(section).to_contain_text("This model underfits", timeout=60_000)
    expect(section).to_contain_text("groups (year)")
    expect(section.get_by_role("img")).to_have_js_property("naturalWidth", 1400)
