import re

import pytest
from django.test import Client

from heldout.accounts.first_admin import setup_path
from heldout.accounts.models import Token, User
from tests.people import Person

pytestmark = pytest.mark.django_db
PASSWORD = "quite a long one"


def new_account(name, password=PASSWORD):
    return {"username": name, "password1": password, "password2": password}


def signs_in(name, password, path="/accounts/login/"):
    client = Client()
    client.post(path, {"login": name, "username": name, "password": password})
    return client.get("/accounts/").status_code == 200


def test_signing_up_needs_no_email_and_sends_none(client, mailoutbox):
    client.post("/accounts/signup/", new_account("Student"))
    assert client.get("/accounts/").status_code == 200
    assert signs_in("student", PASSWORD)
    assert (mailoutbox, User.objects.get().is_staff) == ([], False)


def test_a_name_is_taken_in_any_case(client, student):
    assert "already exists" in client.post("/accounts/signup/", new_account("STUDENT")).text


def test_a_class_behind_one_address_gets_in():
    for number in range(40):
        Client().post("/accounts/signup/", new_account(f"student{number}"))
        assert not signs_in(f"student{number}", "a typing error")
        assert signs_in(f"student{number}", PASSWORD)


def test_guessing_one_password_is_throttled_and_admin_is_no_way_round():
    User.objects.create_superuser("admin", password=PASSWORD)
    for guess in range(10):
        assert not signs_in("admin", f"guess {guess}")
    assert not signs_in("admin", PASSWORD)
    assert not signs_in("admin", PASSWORD, "/admin/login/")


def test_an_admin_resets_a_password(student):
    admin = Person("admin", is_staff=True, is_superuser=True)
    assert "password" in admin.page(f"/admin/accounts/user/{student.user.pk}/change/")
    form = new_account("student") | {"usable_password": "true"}
    admin.browser.post(f"/admin/accounts/user/{student.user.pk}/password/", form)
    assert signs_in("student", PASSWORD)
    assert student.get("/challenges").status_code == 401


def test_a_student_changes_their_password(client):
    client.post("/accounts/signup/", new_account("student"))
    form = new_account("student", "another long one") | {"oldpassword": PASSWORD}
    assert client.post("/accounts/password/", form, follow=True).status_code == 200
    assert signs_in("student", "another long one")


def test_the_setup_link_makes_the_first_admin_and_no_second(client):
    link = setup_path()
    assert client.post("/accounts/setup/guess/", new_account("guesser")).status_code == 404
    client.post(link, new_account("first"))
    assert client.get("/admin/accounts/user/").status_code == 200
    assert Client().post(link, new_account("second")).status_code == 404
    assert (setup_path(), User.objects.count()) == (None, 1)


def test_a_token_is_shown_once_stored_hashed_and_revoked_by_its_owner(toy, student, rival):
    token = re.search(r"heldout_[\w-]+", student.browser.post("/accounts/", {"name": "x"}).text)[0]
    stored = Token.objects.get(name="x")

    def status():
        headers = {"Authorization": f"Bearer {token}"}
        return Client().get("/api/v1/challenges/toy/submissions", headers=headers).status_code

    assert token not in student.page("/accounts/") + stored.digest
    rival.browser.post(f"/accounts/tokens/{stored.pk}/revoke/")
    assert status() == 200
    student.browser.post(f"/accounts/tokens/{stored.pk}/revoke/")
    assert status() == 401


def test_a_switched_off_account_loses_its_token(student):
    User.objects.update(is_active=False)
    assert student.get("/challenges").status_code == 401
