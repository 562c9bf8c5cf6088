import sys

from click.testing import CliRunner

from challenges.models import Worker
from challenges.work.pipelines import sandbox
from heldout.cli.try_pipeline import try_pipeline


def test_a_try_that_finds_no_isolation_leaves_the_sites_pipelines_on(toy, tmp_path, monkeypatch):
    for step in ("choose_site", "open_site", "add_builtins"):
        monkeypatch.setattr(sys.modules["heldout.cli.try_pipeline"], step, lambda folder: None)
    monkeypatch.setattr(sandbox, "problem", lambda: "This kernel has no Landlock.")
    file = tmp_path / "model.py"
    file.touch()
    tried = CliRunner().invoke(try_pipeline, [str(file), "--challenge", "toy"])
    assert (tried.exit_code, "no Landlock" in tried.output) == (2, True)
    assert not Worker.for_pipelines().problem
