import re

import pytest

from heldout.accounts.models import User
from heldout.accounts.tokens import issue_token
from heldout.workshops.models import Workshop
from tests.people import Person
from tests.toy import make_toy


@pytest.fixture
def workshop(instructor):
    """With the challenges lab-toy and lab-twin, and not started."""
    originals = [make_toy(slug, owner=instructor.user).pk for slug in ("toy", "twin")]
    form = {"name": "Lab", "challenges": originals, "minutes": 45, "team_size": 2}
    instructor.submit_form("/admin/workshops/workshop/add/", **form)
    return Workshop.objects.get()


@pytest.fixture
def start(workshop, instructor):
    return lambda: instructor.submit_form("/w/lab/controls/", action="start")


@pytest.fixture
def guest(workshop):
    """Someone who types the short address and a nickname."""

    def guest(nickname, address=None):
        person = Person(None)
        join = person.browser.get(address or f"/j/{workshop.cohort.join_code.lower()}").url
        person.landing = person.submit_form(join, nickname=nickname).text
        if user_id := person.browser.session.get("_auth_user_id"):
            person.user = User.objects.get(pk=user_id)
            person.api.defaults["HTTP_AUTHORIZATION"] = (
                f"Bearer {issue_token(person.user, 'tests')}"
            )
        if code := re.search(r'id="personal-code"[^>]*>(\w+)', person.landing):
            person.code = code[1]
        return person

    return guest
