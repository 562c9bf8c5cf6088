from heldout.data_folder import DataFolder
from tests.heldout.backups.sites import refusal, sql, succeed

SESSIONS = "SELECT name FROM sqlite_master WHERE name = 'django_session'"


def test_an_upgrade_waits_for_the_site_to_stop_and_keeps_a_copy(twin):
    sql(twin.database, "DROP TABLE django_session")
    sql(twin.database, "DELETE FROM django_migrations WHERE app = 'sessions'")
    with DataFolder(twin.data).lock("serve"):
        assert "Stop it first" in refusal(twin, "adduser", "grace")
    assert not sql(twin.database, SESSIONS)

    with twin:
        succeed(twin, "adduser", "grace")
    [copy] = twin.data.glob("before-upgrade*")
    assert copy.name in twin.output
    assert copy.stat().st_mode & 0o777 == 0o600
    assert sql(copy, "SELECT username FROM accounts_user") == [("ada",)]
    assert (len(sql(copy, SESSIONS)), len(sql(twin.database, SESSIONS))) == (0, 1)


def test_a_database_from_a_newer_version_is_refused(twin):
    sql(twin.database, "INSERT INTO django_migrations VALUES (999, 'challenges', '9999_later', '')")
    assert "newer version" in refusal(twin, "serve", "--port", str(twin.port))
