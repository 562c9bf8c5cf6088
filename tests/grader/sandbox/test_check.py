import os
import platform

import pytest

from grader.sandbox import Limits, SandboxError
from grader.sandbox.confinement import landlock

SABOTEUR = """
from grader.sandbox.confinement import kernel, landlock, readable
from grader.sandbox.inside import child
"""


def test_isolation_is_proved_here(light_sandbox):
    assert light_sandbox.problem() is None


@pytest.mark.parametrize(
    ("sabotage", "faults"),
    [
        (
            "landlock.FileRules.enforce = lambda *_: []",
            ["a private file", "the data folder", "own files", "write outside its folder"],
        ),
        (
            "kernel.install_filter = lambda _: None",
            ["a file's mode", "a socket", "signal the site", "start a process"],
        ),
        ("child._set_limits = lambda *_: None", ["exceed its memory"]),
        pytest.param(
            "kernel.drop_privileges = lambda: kernel.call('prctl', 38, 1, 0, 0, 0)",
            ["root's powers"],
            marks=pytest.mark.skipif(os.getuid() != 0, reason="Only root has powers to keep."),
        ),
        ("readable.files_and_folders = lambda _: []", ["could not read the installed libraries"]),
        ("kernel.install_filter = lambda _: kernel.call('close', -1)", ["Bad file descriptor"]),
        ("raise SystemExit", ["fork server"]),
    ],
    ids=["Landlock", "seccomp", "rlimits", "capabilities", "libraries", "refusal", "preload"],
)
def test_a_missing_layer_turns_jobs_off(new_sandbox, tmp_path, monkeypatch, sabotage, faults):
    (tmp_path / "saboteur.py").write_text(SABOTEUR + sabotage)
    monkeypatch.syspath_prepend(tmp_path)
    sandbox = new_sandbox("saboteur", hidden=[tmp_path])
    assert [fault for fault in faults if fault not in sandbox.problem()] == []
    with pytest.raises(SandboxError, match=faults[0]):
        sandbox.job(Limits())


@pytest.mark.parametrize(
    ("module", "question", "answer", "reason"),
    [
        (platform, "system", "Darwin", "this is macOS"),
        (platform, "system", "Windows", "this is Windows"),
        (platform, "machine", "riscv64", "x86_64 or aarch64"),
        (landlock, "version", 0, "Landlock"),
    ],
)
def test_an_unfit_host_is_told_why(new_sandbox, monkeypatch, module, question, answer, reason):
    monkeypatch.setattr(module, question, lambda: answer)
    problem = new_sandbox().problem()
    assert reason in problem
    assert "WSL2" in problem
