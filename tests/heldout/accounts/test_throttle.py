import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.test import Client, RequestFactory

from challenges.refusals import NotFound, OverLimit
from heldout.accounts.throttle import guessing, limit


def guess(right, what="join_code", subject="", address="203.0.113.1", seconds=0, **headers):
    try:
        with guessing(RequestFactory().get("/", REMOTE_ADDR=address, **headers), what, subject):
            time.sleep(seconds)
            if not right:
                raise NotFound
    except NotFound:
        return "wrong"
    except OverLimit:
        return "refused"
    return "in"


@pytest.mark.parametrize("what", ["join_code", "personal_code"])
def test_a_class_gets_in_though_a_fifth_of_it_mistypes_twice(what):
    def person(number):
        for _ in range(2 if number % 5 == 0 else 0):
            guess(False, what, f"person {number}")
        limit(RequestFactory().post("/"), "join")
        return guess(True, what, f"person {number}", seconds=0.001)

    with ThreadPoolExecutor(16) as pool:
        assert list(pool.map(person, range(300))) == ["in"] * 300


def test_right_guesses_cost_nothing():
    assert {guess(True, subject="ada") for _ in range(200)} == {"in"}


def test_an_address_is_refused_for_a_minute_whatever_it_claims_to_be(monkeypatch):
    answers = [guess(False, HTTP_X_FORWARDED_FOR=f"10.0.0.{number}") for number in range(160)]
    assert answers == ["wrong"] * 150 + ["refused"] * 10
    assert guess(True) == "refused"
    assert guess(True, address="::ffff:203.0.113.1") == "refused"
    assert guess(True, address="203.0.113.2") == "in"
    assert guess(True, "personal_code") == "in"

    later = time.time() + 61
    monkeypatch.setattr(time, "time", lambda: later)
    assert guess(True) == "in"


def test_an_ipv6_network_is_one_client():
    for number in range(150):
        guess(False, address=f"2001:db8::{number}")
    assert guess(True, address="2001:db8::ffff") == "refused"
    assert guess(True, address="2001:db8:0:1::1") == "in"


def test_ever_new_addresses_meet_the_sites_own_limit():
    answers = [guess(False, address=f"2001:db8:{number}::1") for number in range(610)]
    assert answers.count("wrong") == 600


def test_a_subject_takes_ten_wrong_guesses_even_at_once_from_everywhere():
    def attempt(number):
        return guess(False, "personal_code", "李 明", f"10.0.0.{number}", seconds=0.05)

    with ThreadPoolExecutor(50) as pool:
        assert list(pool.map(attempt, range(50))).count("wrong") == 10


def test_refusals_for_one_subject_do_not_lock_out_the_room():
    for _ in range(200):
        guess(False, "personal_code", "ada")
    assert guess(True, "personal_code", "ada") == "refused"
    assert guess(True, "personal_code", "grace") == "in"


def test_every_join_counts():
    request = RequestFactory().post("/")
    for _ in range(900):
        limit(request, "join")
    with pytest.raises(OverLimit, match="Wait a minute"):
        limit(request, "join")


def test_300_sign_ups_from_one_address_get_in(db):
    def sign_up(name):
        form = {"username": name, "password1": "a long phrase", "password2": "a long phrase"}
        return Client().post("/accounts/signup/", form).status_code

    assert {sign_up(f"student{number}") for number in range(300)} == {302}
