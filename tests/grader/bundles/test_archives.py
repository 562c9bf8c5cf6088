import io
import stat
import struct
import tracemalloc
import zipfile

import pytest

from grader.bundles import names, unpack
from grader.outcomes import InputError
from tests.grader.building import zipped

FILES = {"train.csv": b"a", "files/ä.txt": b"b"}


def with_stated_size(raw, size):
    """The same archive of one member, with another unpacked size in its directory."""
    at = raw.index(b"PK\x01\x02") + 24
    return raw[:at] + struct.pack("<I", size) + raw[at + 4 :]


@pytest.mark.parametrize("folder", ["", "./", "week 3/", "course/week 3/", "week 3\\"])
def test_an_enclosing_folder_and_clutter_are_dropped(folder):
    clutter = (".git/config", ".DS_Store", "files/Thumbs.db", "~$train.xlsx", "files/")
    members = {folder + name: raw for name, raw in (FILES | dict.fromkeys(clutter, b"")).items()}
    assert unpack(zipped(members | {"__MACOSX/._train.csv": b""})) == FILES


def test_a_name_in_undeclared_utf8_is_read():
    assert unpack(zipped({"XX.txt": b"a"}).replace(b"XX.txt", "ä.txt".encode())) == {"ä.txt": b"a"}


@pytest.mark.parametrize(
    "name", ["../a", "files/../../a", "/etc/a", "C:/a", "..\\a", "a//b", "a\nb", "a" * 300]
)
def test_unsafe_names_are_refused(name):
    with pytest.raises(InputError, match="no safe name"):
        unpack(zipped({name: b""}))


def test_names_that_differ_only_in_case_are_refused():
    with pytest.raises(InputError, match="Two files are called"):
        unpack(zipped({"test.csv": b"a", "Test.csv": b"b"}))


def test_a_link_is_refused():
    link = zipfile.ZipInfo("train.csv")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr(link, "elsewhere.csv")
    with pytest.raises(InputError, match="is a link"):
        unpack(buffer.getvalue())


@pytest.mark.parametrize("raw", [b"", b"id,y\n", zipped(FILES)[:-30]], ids=["empty", "csv", "cut"])
def test_what_is_no_sound_zip_is_refused(raw):
    with pytest.raises(InputError, match="no zip archive, or it is damaged"):
        unpack(raw)


def test_compression_that_cannot_be_bounded_is_refused():
    with pytest.raises(InputError, match="unusual compression"):
        unpack(zipped(FILES, zipfile.ZIP_BZIP2))


@pytest.mark.parametrize(
    ("stated", "cause"), [(names.SIZE_LIMIT + 1, "limit of 500 MB"), (10, "damaged")]
)
def test_a_bomb_is_never_unpacked_whatever_size_it_states(stated, cause):
    bomb = with_stated_size(zipped({"train.csv": bytes(20_000_000)}), stated)
    tracemalloc.start()
    with pytest.raises(InputError, match=cause):
        unpack(bomb)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 1_000_000


def test_too_many_files_are_refused():
    with pytest.raises(InputError, match="limit of 1,000 files"):
        unpack(zipped({f"{number}.txt": b"" for number in range(names.MAX_FILES + 1)}))
