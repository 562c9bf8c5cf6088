import errno
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core.files.storage import default_storage
from django.db import connection

from challenges import files
from challenges.authoring.editing import edit_challenge
from challenges.models import Submission
from heldout.accounts.deletion import delete_account
from heldout.backups import archive, rows, schema
from heldout.backups.saving import back_up
from tests.heldout.backups.sites import refusal, site_in

outside_a_transaction = pytest.mark.django_db(transaction=True)


def test_a_backup_is_private_and_is_not_overwritten_unasked(original):
    before = original.backup.read_bytes()
    assert "--replace" in refusal(original, "backup", original.backup)
    assert (original.backup.stat().st_mode & 0o777, original.backup.read_bytes()) == (0o600, before)


def test_a_mistyped_folder_gives_no_empty_backup(tmp_path):
    assert "no site" in refusal(site_in(tmp_path), "backup", tmp_path / "backup")
    assert not list(tmp_path.iterdir())


@outside_a_transaction
def test_files_that_come_and_go_meanwhile_leave_the_backup_consistent(
    toy, student, rival, tmp_path, monkeypatch
):
    student.score(10)
    read = files.read

    def meanwhile():
        delete_account(student.user)
        rival.upload()
        connection.close()

    def read_too_late(name):
        monkeypatch.undo()
        with ThreadPoolExecutor() as pool:
            pool.submit(meanwhile).result()
        return read(name)

    monkeypatch.setattr(files, "read", read_too_late)
    manifest = back_up(tmp_path / "backup")
    held = dict(archive.entries(tmp_path / "backup", archive.FILES))
    assert set(held) == set(rows.file_names(schema.models_at(manifest.migrations)))
    assert (manifest.lost_files, manifest.tables["accounts_user"].rows) == ([], 2)


@outside_a_transaction
def test_all_tables_are_of_one_moment_and_no_upload_waits(toy, student, tmp_path, monkeypatch):
    dump, before = rows.dump, Submission.objects.count()

    def upload():
        assert student.upload().status_code == 202
        connection.close()

    def dump_after_an_upload(model):
        with ThreadPoolExecutor() as pool:
            pool.submit(upload).result()
        return dump(model)

    edit_challenge(toy, {"daily_limit": None})
    monkeypatch.setattr(rows, "dump", dump_after_an_upload)
    tables = back_up(tmp_path / "backup").tables
    assert (tables["challenges_submission"].rows, tables["challenges_job"].rows) == (before, 0)
    assert Submission.objects.count() == before + len(tables)


@outside_a_transaction
def test_a_file_that_the_site_has_lost_is_named(toy, student, tmp_path):
    lost = Submission.objects.get(pk=student.score(10)["id"]).upload.name
    default_storage.delete(lost)
    assert back_up(tmp_path / "backup").lost_files == [lost]


@outside_a_transaction
def test_a_backup_that_fails_leaves_the_earlier_one(toy, tmp_path, monkeypatch):
    def fail(model):
        raise OSError(errno.ENOSPC, "No space left on device")

    (backup := tmp_path / "backup").write_text("earlier")
    monkeypatch.setattr(rows, "dump", fail)
    with pytest.raises(OSError, match="No space"):
        back_up(backup)
    assert (list(tmp_path.iterdir()), backup.read_text()) == ([backup], "earlier")
