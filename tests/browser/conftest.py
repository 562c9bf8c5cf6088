import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

expect.set_options(timeout=20_000)


# Per test, since Django refuses database calls while Playwright's event loop runs.
@pytest.fixture
def page(site):
    chromium = shutil.which("chromium") or shutil.which("google-chrome")
    if not chromium:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("chromium is not on PATH")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        page = browser.new_page(base_url=site.url, timezone_id="Asia/Tokyo", locale="en-GB")
        faults = []
        page.on("pageerror", faults.append)
        page.on("request", lambda r: r.url.startswith(site.url) or faults.append(r.url))
        yield page
        browser.close()
    assert faults == []
