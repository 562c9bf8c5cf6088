import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

expect.set_options(timeout=20_000)


# Per test, since Django refuses database calls while Playwright's event loop runs.
@pytest.fixture
def new_device(site):
    """A function that gives a page with cookies of its own."""
    chromium = shutil.which("chromium") or shutil.which("google-chrome")
    if not chromium:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("chromium is not on PATH")
    faults = []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)

        def new_page(**options):
            page = browser.new_page(
                base_url=site.url, timezone_id="Asia/Tokyo", locale="en-GB", **options
            )
            page.on("pageerror", faults.append)
            page.on("console", lambda m: "Content Security" in m.text and faults.append(m.text))
            page.on("request", lambda r: r.url.startswith(site.url) or faults.append(r.url))
            return page

        yield new_page
        browser.close()
    assert faults == []


@pytest.fixture
def page(new_device):
    return new_device()
