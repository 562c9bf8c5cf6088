"""Only a browser holds the way to the provider and back to the content security policy."""

import pytest
from playwright.sync_api import expect

from tests.identity_provider import IdentityProvider
from tests.running_site import RunningSite


@pytest.fixture(scope="module")
def provider():
    with IdentityProvider() as running:
        yield running


@pytest.fixture(scope="module")
def site(provider, tmp_path_factory, own_database):
    environment = provider.environment | own_database()
    with RunningSite(tmp_path_factory.mktemp("site"), **environment) as running:
        yield running


def test_cancelling_and_then_signing_in(page, site, provider):
    # A page of its own, since the usual one may ask no other host for anything.
    page = page.context.browser.new_page(base_url=site.url)
    page.goto("/accounts/login/?next=/accounts/")
    button = page.get_by_role("button", name="Sign in through your university")
    button.click()
    expect(page.get_by_role("heading", name="Sign-in was cancelled")).to_be_visible()
    provider.claims = {"sub": "1", "preferred_username": "alpha@example.edu"}
    button.click()
    expect(page.get_by_role("heading", name="alpha")).to_be_visible()
