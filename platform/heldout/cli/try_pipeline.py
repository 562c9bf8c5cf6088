from pathlib import Path

import click

from heldout.cli.site import Refused, add_builtins, choose_site, data_option, open_site


@click.command("try")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--challenge", "slug", required=True, metavar="SLUG")
@data_option
def try_pipeline(file: Path, slug: str, data: Path | None) -> None:
    """Fit a pipeline on a challenge's training rows, in the sandbox. Nothing is recorded."""
    folder = choose_site(data)
    open_site(folder)
    add_builtins(folder)
    from challenges.models import Challenge
    from challenges.refusals import Refusal
    from challenges.submitting import admit
    from challenges.templatetags.heldout import score
    from challenges.work.pipelines import run_file, sandbox
    from grader.pipelines import Verdict

    challenge = Challenge.objects.filter(slug=slug).first()
    if challenge is None:
        slugs = ", ".join(Challenge.objects.values_list("slug", flat=True))
        raise Refused(f"There is no challenge “{slug}”. This site has: {slugs}.")
    if problem := sandbox.problem():
        raise Refused(problem)
    try:
        admit(challenge, file.name, file.stat().st_size, check=True)
    except Refusal as refusal:
        raise Refused(str(refusal)) from refusal

    run = run_file(challenge, file.read_bytes(), file.name, check=True)
    for text in filter(None, (run.output, run.traceback, *run.notes)):
        click.echo(_harmless(text), err=True)
    if run.verdict is not Verdict.OK:
        raise Refused(_harmless(run.message))
    click.echo(f"Fitted in {run.seconds:.2f} s. On the training rows:")
    for metric in challenge.revision.metrics:
        click.echo(f"  {metric.title}: {score((run.training or {}).get(metric.name))}")


def _harmless(text: str) -> str:
    """A terminal would obey the control codes in what a pipeline printed."""
    return "".join(c for c in text.rstrip() if c.isprintable() or c in "\n\t")
