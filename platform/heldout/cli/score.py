"""`heldout score`: the grader on two files, with no site."""

import json
from pathlib import Path
from typing import NoReturn

import click

from grader.outcomes import InputError, Rejected
from grader.rules import DEFAULT_MAX_CLUSTERS, Rules

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command()
@click.argument("solution", type=_FILE)
@click.argument("submission", type=_FILE)
@click.option("--metric", required=True, help="Such as accuracy, f1_macro, roc_auc, rmse or ari.")
@click.option("--train", type=_FILE, help="The training table: its classes, and MASE's scale.")
@click.option("--test", type=_FILE, help="The test table: its order, and silhouette's features.")
@click.option("--positive-class", help="Default: 1, true or yes, else the last in sorted order.")
@click.option("--season", default=1, show_default=True, help="Steps back for MASE's forecast.")
@click.option(
    "--max-clusters", default=DEFAULT_MAX_CLUSTERS, show_default=True, help="For silhouette."
)
@click.option("--min-cluster-size", type=int, help="For silhouette. Default: 2% of the rows.")
def score(
    solution: Path,
    submission: Path,
    metric: str,
    train: Path | None,
    test: Path | None,
    positive_class: str | None,
    season: int,
    max_clusters: int,
    min_cluster_size: int | None,
) -> None:
    """Score SUBMISSION against SOLUTION, and print the result as JSON."""
    # Imported late, so that the other commands and --help do not wait for pyarrow.
    from grader.grading import grade
    from grader.metrics import METRICS
    from grader.solution import load_solution
    from grader.tasks import TASKS

    if metric not in METRICS:
        _refuse(f'There is no metric "{metric}". Choose from {", ".join(METRICS)}.')
    task = next(task for task in TASKS.values() if METRICS[metric].takes in task.kinds)
    rules = Rules(task.name, (metric,), positive_class, season, max_clusters, min_cluster_size)
    try:
        loaded = load_solution(
            solution.read_bytes(),
            rules,
            train.read_bytes() if train else None,
            test.read_bytes() if test else None,
        )
    except InputError as error:
        _refuse(str(error))

    outcome = grade(loaded, submission.read_bytes())
    if isinstance(outcome, Rejected):
        _refuse(outcome.message)
    for note in filter(None, (*loaded.file_notes, *outcome.notes, outcome.private_fault)):
        click.echo(note, err=True)
    private = outcome.private[metric] if outcome.private else None
    click.echo(json.dumps({"metric": metric, "public": outcome.public[metric], "private": private}))


def _refuse(reason: str) -> NoReturn:
    click.echo(reason, err=True)
    raise SystemExit(2)
