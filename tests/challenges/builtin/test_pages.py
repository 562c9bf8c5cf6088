import runpy

import numpy as np
import pytest
from markdown_it import MarkdownIt


@pytest.fixture
def install(slug, installs):
    return installs(slug)[0]


@pytest.fixture
def blocks(install):
    return MarkdownIt().enable("table").parse(install.blueprint.description)


@pytest.fixture
def code(blocks):
    (fence,) = (block for block in blocks if block.info == "python")
    return fence.content


def test_the_code_beats_the_sample_and_leaves_rungs_to_climb(install, code, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "train.csv").write_bytes(install.publication.train)
    (tmp_path / "test.csv").write_bytes(install.publication.test)
    (tmp_path / "first.py").write_text(code)
    runpy.run_path("first.py")
    submission = (tmp_path / "submission.csv").read_bytes()
    assert np.all(install.gains(install.rungs[-1], over=submission) > 0)
    assert np.all(install.gains(submission, over=install.publication.sample) > 0)


def test_the_code_fits_a_small_screen(code):
    assert len(code.splitlines()) <= 12
    assert max(map(len, code.splitlines())) <= 72


def test_the_page_opens_with_its_story_and_is_plain_markdown(blocks):
    inline = [token for block in blocks for token in block.children or ()]
    assert blocks[0].type == "paragraph_open"
    assert {block.tag for block in blocks if block.type == "heading_open"} == {"h2"}
    assert not {"html_block", "html_inline", "image"} & {t.type for t in blocks + inline}


def test_the_page_explains_every_column(install):
    for column in ("id", *install.test.columns, install.target):
        assert f"`{column}`" in install.blueprint.description
