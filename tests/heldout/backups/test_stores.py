"""A command with other settings than its site's must not work on an empty one."""

from tests.heldout.backups.sites import refusal, site_in, succeed


def test_a_servers_site_refuses_commands_without_its_database(original, tmp_path, postgres):
    site = site_in(tmp_path, DATABASE_URL=postgres.new_database())
    succeed(site, "restore", original.backup)
    del site.environment["DATABASE_URL"]
    assert "needs DATABASE_URL" in refusal(site, "adduser", "grace")
    assert "needs DATABASE_URL" in refusal(site, "backup", tmp_path / "empty.tar.gz")
    assert "--replace" in refusal(site, "restore", original.backup)
    succeed(site, "restore", original.backup, "--replace")
    succeed(site, "adduser", "grace")


def test_a_new_site_is_announced_and_keeps_to_its_own_files(tmp_path):
    site = site_in(tmp_path)
    assert f"Made a new site in {site.data}" in succeed(site, "adduser", "ada").stderr
    assert "new site" not in succeed(site, "adduser", "grace").stderr
    site.environment["FILES_URL"] = "s3://heldout/files"
    assert "made without FILES_URL" in refusal(site, "adduser", "edith")
