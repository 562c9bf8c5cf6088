from pathlib import Path

import click

from heldout.cli.site import (
    Refused,
    add_builtins,
    choose_site,
    data_option,
    find_challenge,
    harmless,
    open_site,
    refusing,
    say,
)


@click.command("try")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--challenge", "slug", required=True, metavar="SLUG")
@data_option
def try_pipeline(file: Path, slug: str, data: Path | None) -> None:
    """Fit a pipeline on a challenge's training rows, in the sandbox. Nothing is recorded."""
    folder = choose_site(data)
    open_site(folder)
    add_builtins(folder)
    from challenges.submitting import admit
    from challenges.templatetags.heldout import score
    from challenges.work.pipelines import run_file, sandbox
    from grader.pipelines import Verdict

    challenge = find_challenge(slug)
    if problem := sandbox.problem():
        raise Refused(problem)
    with refusing():
        admit(challenge, file.name, file.stat().st_size, check=True)

    run = run_file(challenge, file.read_bytes(), file.name, check=True)
    for text in filter(None, (run.output, run.traceback, *run.notes)):
        say(text, err=True)
    if run.verdict is not Verdict.OK:
        raise Refused(harmless(run.message))
    click.echo(f"Fitted in {run.seconds:.2f} s. On the training rows:")
    for metric in challenge.revision.metrics:
        click.echo(f"  {metric.title}: {score((run.training or {}).get(metric.name))}")
