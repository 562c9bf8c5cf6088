from grader.pipelines import Stage, Verdict, load_dataset, run_pipeline
from grader.sandbox import Limits
from tests.grader.pipelines.building import pipeline_sandbox


def run_starter(install):
    files, starter = install.publication, install.blueprint.starter.encode()
    dataset = load_dataset(files.loaded, files.train, files.test)
    run = run_pipeline(
        pipeline_sandbox(), dataset, starter, "starter.py", Limits(), stage=Stage.TEST
    )
    assert run.verdict is Verdict.OK, run.message
    return run


def test_the_starter_reaches_the_lowest_rung_and_leaves_the_top_one(slug, installs):
    for install in installs(slug)[:2]:
        run = run_starter(install)
        assert not run.output
        # Some starters are the lowest rung's own model, and tie with it up to rounding.
        assert install.gains(run.predictions, over=install.rungs[0]).round(6).min() >= 0
        assert install.gains(install.rungs[-1], over=run.predictions).min() > 0


def test_the_starter_is_short_and_has_one_comment(slug, installs):
    lines = installs(slug)[0].blueprint.starter.splitlines()
    assert 5 <= len(lines) <= 15
    assert max(map(len, lines)) <= 72
    assert sum("#" in line for line in lines) == 1
