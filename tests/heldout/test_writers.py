"""Whatever becomes of one writer, the next gets its turn."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
from django.db import IntegrityError, connection, transaction

from challenges.models import Member
from heldout.accounts.models import User


def commits():
    with transaction.atomic():
        User.objects.create(username="first")


def fails_outside_a_transaction():
    with suppress(IntegrityError):
        for _ in range(2):
            User.objects.create(username="twice")


def rolls_back():
    with suppress(ZeroDivisionError), transaction.atomic():
        User.objects.create(username="first")
        raise ZeroDivisionError


def fails_at_its_commit():
    with pytest.raises(IntegrityError), transaction.atomic():
        Member.objects.create(team_id=404, user_id=404, challenge_id=404)


def loses_its_connection():
    connection.cursor().execute("BEGIN")
    connection.close()


@pytest.mark.parametrize(
    "writer",
    [commits, fails_outside_a_transaction, rolls_back, fails_at_its_commit, loses_its_connection],
)
def test_another_thread_can_write_afterwards(transactional_db, writer):
    def write():
        try:
            return User.objects.create(username="next")
        finally:
            connection.close()

    writer()
    with ThreadPoolExecutor() as pool:
        assert pool.submit(write).result(20).pk
