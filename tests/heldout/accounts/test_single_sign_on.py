import os
import subprocess
import sys
from dataclasses import replace
from datetime import timedelta

import pytest
from allauth.socialaccount.models import SocialAccount
from django.core.exceptions import ImproperlyConfigured
from django.test import Client
from django.utils import timezone

from heldout.accounts.models import User
from heldout.accounts.sso.environment import SingleSignOn, single_sign_on
from tests.courses import make_course
from tests.identity_provider import CLIENT, SECRET, IdentityProvider
from tests.people import Person
from tests.rosters import PEOPLE, ROSTER, load

ALPHA = {"sub": "1", "email": "Alpha@example.edu", "email_verified": True}
SET = {"OIDC_ISSUER": "https://id.example.edu/", "OIDC_CLIENT_ID": "x", "OIDC_CLIENT_SECRET": "y"}


@pytest.fixture
def provider(db, settings):
    with IdentityProvider() as running:
        settings.SSO = SingleSignOn(running.url, CLIENT, SECRET, "Campus sign-in")
        yield running


@pytest.fixture
def course(instructor):
    return make_course(instructor)


def who(response):
    return str(response.context["user"])


def claimed(course):
    return list(course.enrolments.exclude(user=None).values_list("login", flat=True))


def test_it_makes_one_account_and_never_takes_a_local_one(provider, client):
    local = Person("ALPHA", email="alpha@example.edu")
    assert "Campus sign-in" in client.get("/accounts/login/").text
    first = provider.sign_in(client, next="/accounts/", preferred_username="alpha", **ALPHA)
    assert first.redirect_chain == [("/accounts/", 302)]
    assert who(first).removeprefix("alpha").isdecimal()
    again = provider.sign_in(Client(), next="https://elsewhere.example/", **ALPHA)
    assert (who(again), again.redirect_chain) == (who(first), [("/", 302)])
    assert User.objects.exclude(pk=local.user.pk).count() == 1


def test_another_provider_does_not_reach_the_same_account(provider, settings):
    first = who(provider.sign_in(Client(), **ALPHA))
    with IdentityProvider() as other:
        settings.SSO = replace(settings.SSO, issuer=other.url)
        assert who(other.sign_in(Client(), **ALPHA)) not in (first, "AnonymousUser")


def test_connecting_and_disconnecting(provider, student, rival):
    assert "brings you to this account" in provider.sign_in(student.browser, **ALPHA).text
    assert who(provider.sign_in(Client(), **ALPHA)) == "student"
    assert "belongs to the account" in provider.sign_in(rival.browser, **ALPHA).text
    assert "another sign-on" in provider.sign_in(student.browser, sub="2").text
    assert "Set a password first" in student.submit_form("/accounts/sso/disconnect/").text
    password = dict.fromkeys(("password1", "password2"), "long enough to pass")
    assert "Disconnect" in student.submit_form("/accounts/password/set/", **password).text
    student.submit_form("/accounts/sso/disconnect/")
    assert not SocialAccount.objects.exists()
    assert Person("g", nickname="G").submit_form("/accounts/sso/").status_code == 403


def test_resetting_a_stolen_password_removes_the_thiefs_sign_on(provider):
    victim = Person("victim", password="stolen")
    provider.sign_in(victim.browser, **ALPHA)
    password = dict.fromkeys(("password1", "password2"), "long enough to pass")
    admin = Person("admin", is_staff=True, is_superuser=True)
    admin.submit_form(f"/admin/accounts/user/{victim.user.pk}/password/", **password)
    assert who(provider.sign_in(Client(), **ALPHA)) == "alpha"


@pytest.mark.parametrize("roster_first", [True, False])
@pytest.mark.parametrize(
    ("claims", "operator", "rows"),
    [
        (ALPHA, {}, ["a1"]),
        (ALPHA | {"email_verified": "false"}, {}, []),
        ({"sub": "1", "email": "alpha@example.edu"}, {"trusts_email": True}, ["a1"]),
        ({"sub": "1", "preferred_username": "b2"}, {}, []),
        ({"sub": "1", "preferred_username": "B2"}, {"login_claim": "preferred_username"}, ["b2"]),
        (ALPHA | {"uid": "b2"}, {"login_claim": "uid"}, []),
    ],
)
def test_what_is_vouched_for_claims_a_row(
    provider, course, instructor, client, settings, roster_first, claims, operator, rows
):
    settings.SSO = replace(settings.SSO, **operator)
    steps = [lambda: provider.sign_in(client, **claims), lambda: load(instructor)]
    for step in steps[:: -1 if roster_first else 1]:
        step()
    assert claimed(course) == rows
    assert client.get("/courses/ml/").status_code == (200 if rows else 404)


def test_it_merges_someone_who_came_by_code(provider, course, instructor, client):
    provider.sign_in(client, **ALPHA)
    client.post(course.cohort.join_path(), {"name": "Alpha"})
    load(instructor)
    assert (claimed(course), course.enrolments.count()) == (["a1"], 2)


def test_it_skips_staff_old_word_and_dropped_rows(provider, course, instructor):
    provider.sign_in(Client(), **ALPHA)
    SocialAccount.objects.update(last_login=timezone.now() - timedelta(days=200))
    provider.sign_in(instructor.browser, sub="2", email="beta@example.edu", email_verified=True)
    load(instructor, ROSTER)
    instructor.submit_form(f"{PEOPLE}{course.enrolments.get(login='a1').pk}/", action="drop")
    provider.sign_in(Client(), **ALPHA)
    assert claimed(course) == []


def test_cancelling_and_a_bad_state(provider, client):
    assert "was cancelled" in client.get(provider.way_back(client, None)).text
    back = provider.way_back(client, ALPHA)
    for browser, address in [(Client(), back), (client, "/accounts/sso/callback/")]:
        assert "has expired" in browser.get(address).text
    assert not User.objects.exists()


@pytest.mark.parametrize("wrong", [{"aud": "x"}, {"iss": "x"}, {"exp": 1}, {"sub": "x"}])
def test_a_wrong_id_token_is_refused(provider, client, wrong):
    provider.id_token_changes = wrong
    assert "answer was no use" in provider.sign_in(client, **ALPHA).text
    assert not User.objects.exists()


def test_a_wrong_secret_is_logged_without_being_told(provider, client, settings, caplog):
    settings.SSO = replace(settings.SSO, secret="PLANTED")
    assert provider.sign_in(client, **ALPHA).status_code == 502
    assert ("invalid_grant" in caplog.text, "PLANTED" in caplog.text) == (True, False)


def test_a_provider_that_is_down(provider, client):
    back = provider.way_back(client, ALPHA)
    provider.__exit__()
    for answer in (client.get(back), client.post("/accounts/sso/")):
        assert (answer.status_code, "is not answering" in answer.text) == (502, True)


def test_unset_it_is_off_and_loads_nothing(visitor, tmp_path):
    assert "/accounts/sso/" not in visitor.page("/accounts/login/")
    assert visitor.submit_form("/accounts/sso/").status_code == 404
    code = (
        "import django, sys; django.setup(); import heldout.urls;"
        "print({'jwt', 'oauthlib', 'cryptography', 'requests'} & set(sys.modules))"
    )
    own = {"DJANGO_SETTINGS_MODULE": "heldout.settings", "HELDOUT_DATA": str(tmp_path)}
    ran = subprocess.run([sys.executable, "-c", code], env=os.environ | own, capture_output=True)
    assert ran.stdout.strip() == b"set()", ran.stderr


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"OIDC_CLIENT_ID": ""}, "needs OIDC_CLIENT_ID too"),
        ({"OIDC_ISSUER": "http://id.example.edu"}, "must start with https"),
        ({"OIDC_TRUST_EMAIL": "perhaps"}, "true or false"),
        ({"OIDC_CLIENT_SECRET_FILE": "secret"}, "not both"),
        ({"OIDC_CLIENT_SECRET_FILE": "missing", "OIDC_CLIENT_SECRET": ""}, "No such file"),
    ],
)
def test_a_wrong_environment_is_refused(monkeypatch, changes, cause):
    for name, value in (SET | changes).items():
        monkeypatch.setenv(name, value)
    with pytest.raises(ImproperlyConfigured, match=cause):
        single_sign_on()


def test_the_secret_may_be_in_a_file(monkeypatch, tmp_path):
    (file := tmp_path / "secret").write_text("y\n")
    for name, value in (SET | {"OIDC_CLIENT_SECRET": "", "OIDC_CLIENT_SECRET_FILE": file}).items():
        monkeypatch.setenv(name, str(value))
    assert single_sign_on() == SingleSignOn("https://id.example.edu", "x", "y")
