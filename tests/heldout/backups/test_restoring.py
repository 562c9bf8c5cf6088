import shutil
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from heldout.backups import archive
from tests.heldout.backups.sites import (
    EVERY_ROW,
    altered,
    files_of,
    refusal,
    shell,
    site_in,
    sql,
    succeed,
)
from tests.running_site import outcome, upload
from tests.servers import S3, Redis
from tests.toy import predictions


@pytest.fixture(scope="module")
def original_rows(original):
    return shell(original, EVERY_ROW)


@pytest.fixture(params=["sqlite", "postgres"])
def empty(request, tmp_path):
    if request.param == "sqlite":
        return site_in(tmp_path / "empty")
    database = request.getfixturevalue("postgres").new_database()
    return site_in(tmp_path / "empty", DATABASE_URL=database)


def test_a_site_comes_back_whole_and_is_backed_up_as_it_runs(
    original, original_rows, empty, tmp_path
):
    succeed(empty, "restore", original.backup)
    assert shell(empty, EVERY_ROW) == original_rows
    assert files_of(empty) == files_of(original)

    facts, second = original.facts, tmp_path / "second.tar.gz"
    with empty, empty.api_with(facts["token"]) as api, ThreadPoolExecutor() as pool:
        assert outcome(api, facts["waiting"])["public_score"] == 1
        cookies = {"heldout_session": facts["session"]}
        assert "ada" in httpx.get(f"{empty.url}/accounts/", cookies=cookies, trust_env=False).text
        assert upload(api, "toy", predictions()) == facts["deleted"] + 1

        backing_up = pool.submit(succeed, empty, "backup", second)
        for _ in range(100):  # within the guard against floods
            if not backing_up.done():
                outcome(api, upload(api, "toy", predictions()))
        backing_up.result()
        assert "being served" in refusal(empty, "restore", second, "--replace")

    third = site_in(tmp_path / "third")
    succeed(third, "restore", second)
    [(sent, scored, waiting)] = sql(
        third.data / "heldout.sqlite3",
        "SELECT count(*), (SELECT count(*) FROM challenges_score), "
        "(SELECT count(*) FROM challenges_job WHERE queue != 'statistics') "
        "FROM challenges_submission WHERE kind != 'answer'",
    )
    assert sent == scored + waiting > 5

    before = files_of(empty)
    incomplete = altered(original.backup, tmp_path / "bad", without="files/submissions")
    assert "is missing" in refusal(empty, "restore", incomplete, "--replace")
    assert "--replace" in refusal(empty, "restore", original.backup)
    assert files_of(empty) == before
    succeed(empty, "restore", original.backup, "--replace")
    assert files_of(empty) == files_of(original)


def test_a_restore_that_fails_late_leaves_what_was_there(original, twin, tmp_path):
    (twin.data / "secret").write_text("another")
    shutil.rmtree(twin.data / "files" / "challenges")
    sql(twin.database, "UPDATE accounts_user SET username = 'grace'")
    before = files_of(twin), sorted(twin.data.glob("*.sqlite3"))
    incomplete = altered(original.backup, tmp_path / "bad", without="files/submissions")
    assert "damaged" in refusal(twin, "restore", incomplete, "--replace")
    assert (files_of(twin), sorted(twin.data.glob("*.sqlite3"))) == before
    assert sql(twin.database, "SELECT username FROM accounts_user") == [("grace",)]


def test_a_restore_mends_a_ruined_site(original, twin):
    for file in [twin.database, *(twin.data / "files" / "submissions").iterdir()]:
        file.write_bytes(b"ruined" * 1_000)
    assert "not a database" in refusal(twin, "serve", "--port", str(twin.port))
    assert "--replace" in refusal(twin, "restore", original.backup)
    succeed(twin, "restore", original.backup, "--replace")
    assert files_of(twin) == files_of(original)
    assert sql(twin.database, "SELECT username FROM accounts_user") == [("ada",)]


def test_an_older_backup_is_migrated_on(original, twin, empty, tmp_path):
    succeed(twin, "manage", "migrate", "admin", "zero", "--skip-checks")
    sql(twin.database, "UPDATE challenges_submission SET message = 'a' || char(0)")
    succeed(twin, "backup", old := tmp_path / "old.tar.gz")
    assert "django_admin_log" not in archive.read_manifest(old).tables
    succeed(empty, "restore", old)
    assert shell(empty, "print(User.objects.get(), LogEntry.objects.count())") == "ada 0\n"


def test_an_edited_backup_is_refused_and_leaves_room_for_a_good_one(original, empty, tmp_path):
    for swap in [(b'"ada", ', b""), (b'"submissions/', b'"../')]:
        edited = altered(original.backup, tmp_path / "edited", swap=swap)
        assert "damaged" in refusal(empty, "restore", edited)
    succeed(empty, "restore", original.backup)


def test_a_site_whose_database_is_elsewhere_keeps_its_secret(original, twin):
    twin.database.unlink()  # as on a server, in a shell that lacks DATABASE_URL
    (twin.data / "secret").write_text("another")
    before = files_of(twin)
    assert "--replace" in refusal(twin, "restore", original.backup)
    assert files_of(twin) == before


def test_a_laptops_folder_moves_to_postgresql_in_place(original, original_rows, twin, postgres):
    twin.environment["DATABASE_URL"] = postgres.new_database()
    succeed(twin, "restore", original.backup)
    assert (shell(twin, EVERY_ROW), files_of(twin)) == (original_rows, files_of(original))


def test_files_go_to_s3_and_come_back(original, tmp_path):
    with S3() as store:
        site = site_in(tmp_path / "s3", **store.environment)
        succeed(site, "restore", original.backup)
        succeed(site, "backup", second := tmp_path / "second.tar.gz")
    assert not (site.data / "files").exists()
    first = dict(archive.entries(original.backup, archive.FILES))
    assert dict(archive.entries(second, archive.FILES)) == first != {}
    assert "file store" in refusal(site, "backup", tmp_path / "third.tar.gz")


def test_a_site_with_live_workers_is_not_replaced(original, twin):
    sql(twin.database, "INSERT INTO challenges_worker VALUES (1, 'one', datetime(), '', '{}')")
    with Redis() as redis:
        twin.environment["REDIS_URL"] = redis.url
        assert "workers are running" in refusal(twin, "restore", original.backup, "--replace")


def test_a_backup_with_unknown_migrations_is_refused(original, tmp_path):
    newer = altered(original.backup, tmp_path / "newer", migrations=[["challenges", "9999_later"]])
    assert "newer version" in refusal(site_in(tmp_path / "empty"), "restore", newer)


def test_a_backup_in_a_later_format_is_refused(original, tmp_path):
    with pytest.raises(archive.TooNew):
        archive.read_manifest(altered(original.backup, tmp_path / "newer", format=2))


def test_any_damage_is_noticed(original, tmp_path):
    whole, damaged = original.backup.read_bytes(), tmp_path / "damaged"
    places = [*range(20, len(whole), len(whole) // 20), len(whole) - 1]
    cut = [whole[:place] for place in places]
    flipped = [whole[:at] + bytes([whole[at] ^ 0xFF]) + whole[at + 1 :] for at in places]
    for content in [b"", b"id,kind\n", *cut, *flipped]:
        damaged.write_bytes(content)
        with pytest.raises(archive.Damaged):
            archive.read_manifest(damaged)
