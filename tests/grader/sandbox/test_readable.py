from pathlib import Path

import pytest

from grader.sandbox.confinement import readable


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("booster/__init__.py", True),
        ("booster/lib/libbooster.so.2", True),
        ("booster/VERSION", True),
        ("booster/data/settings.json", True),
        ("booster/data/iris.CSV", False),
        ("booster/wine.csv.gz", False),
        ("booster/datasets/loaders.py", True),
        ("booster/datasets/digits/pixels.npy", False),
        ("booster/tests/titanic.json", False),
        ("vega_datasets/_data/cars.json", False),
        ("heldout/settings.py", False),
        ("booster/site-packages/other.py", False),
        ("my-site/secret", False),
    ],
)
def test_what_is_readable_among_the_libraries(tmp_path, monkeypatch, name, expected):
    monkeypatch.setattr(readable, "python_folders", lambda: [tmp_path])
    file = tmp_path / name
    file.parent.mkdir(parents=True)
    file.touch()
    granted = set(map(Path, readable.files_and_folders([tmp_path / "my-site"])))
    assert bool(granted & {file, *file.parents}) == expected


def test_a_hidden_folder_that_is_made_later_is_not_covered_by_its_parent(tmp_path, monkeypatch):
    monkeypatch.setattr(readable, "python_folders", lambda: [tmp_path])
    (tmp_path / "booster").mkdir()
    later = tmp_path / "booster" / "my-site"
    assert str(later.parent) in readable.files_and_folders([])
    assert not set(map(Path, readable.files_and_folders([later]))) & set(later.parents)
