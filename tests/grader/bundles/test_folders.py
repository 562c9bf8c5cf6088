import pytest

from grader.bundles import names, read_folder, write_folder
from grader.outcomes import InputError


def export(*attached, train=b"id\n"):
    manifest = f'format = 1\nfiles = {list(attached)}\n[rules]\ntask = "regression"\n'
    attachments = {f"files/{name}": b"exported" for name in attached}
    return {"challenge.toml": manifest.encode(), "train.csv": train, **attachments}


def test_a_folder_reads_back_without_clutter(tmp_path):
    folder = tmp_path / "new" / "week-3"
    write_folder(folder, export("a.txt"))
    (folder / ".git").mkdir()
    (folder / ".git" / "config").write_text("")
    assert read_folder(folder) == export("a.txt")


def test_a_second_export_replaces_the_first_and_nothing_else(tmp_path):
    write_folder(tmp_path, export("old.txt") | {"starter.py": b"pass"})
    own = {"files/own.txt": b"mine", "plan.md": b"mine", "metric.py": b"mine"}
    for name, content in own.items():
        (tmp_path / name).write_bytes(content)
    write_folder(tmp_path, export("new.txt", train=b"id\n1\n"))
    assert read_folder(tmp_path) == export("new.txt", train=b"id\n1\n") | own


def test_someone_elses_file_stops_an_export_before_it_writes(tmp_path):
    write_folder(tmp_path, export() | {"files/own.txt": b"mine"})
    before = read_folder(tmp_path)
    with pytest.raises(InputError, match="no part of an earlier export"):
        write_folder(tmp_path, export("own.txt", train=b"id\n1\n"))
    assert read_folder(tmp_path) == before


def test_a_folder_with_other_things_is_refused(tmp_path):
    (tmp_path / "train.csv").write_text("mine")
    with pytest.raises(InputError, match="no earlier export"):
        write_folder(tmp_path, export())
    assert read_folder(tmp_path) == {"train.csv": b"mine"}


def test_a_new_repository_takes_an_export(tmp_path):
    (tmp_path / ".git").mkdir()
    (tmp_path / "README.md").write_text("mine")
    write_folder(tmp_path, export())
    assert read_folder(tmp_path) == export() | {"README.md": b"mine"}


def test_links_are_neither_read_nor_written_through(tmp_path):
    folder, elsewhere = tmp_path / "export", tmp_path / "elsewhere"
    elsewhere.mkdir()
    write_folder(folder, export())
    (folder / "files").symlink_to(elsewhere)
    with pytest.raises(InputError, match='"files" is a link'):
        read_folder(folder)
    with pytest.raises(InputError, match='"files" is a link'):
        write_folder(folder, export("a.txt"))
    assert not list(elsewhere.iterdir())


def test_a_manifest_cannot_have_files_outside_its_folder_removed(tmp_path):
    (tmp_path / "thesis.txt").write_text("mine")
    write_folder(tmp_path / "export", export("a.txt"))
    (tmp_path / "export/challenge.toml").write_bytes(export("../../thesis.txt")["challenge.toml"])
    with pytest.raises(InputError, match="no safe name"):
        write_folder(tmp_path / "export", export())
    assert (tmp_path / "thesis.txt").exists()


def test_a_path_that_is_no_folder_is_named(tmp_path):
    (tmp_path / "file").write_text("mine")
    with pytest.raises(InputError, match="missing cannot be used"):
        read_folder(tmp_path / "missing")
    with pytest.raises(InputError, match="file cannot be used"):
        write_folder(tmp_path / "file", export())


def test_a_folder_past_the_limit_is_not_read(tmp_path):
    with (tmp_path / "train.csv").open("wb") as sparse:
        sparse.truncate(names.SIZE_LIMIT + 1)
    with pytest.raises(InputError, match="limit of 500 MB"):
        read_folder(tmp_path)
