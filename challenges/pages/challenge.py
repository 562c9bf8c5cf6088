"""The list of challenges, and one challenge's own page."""

from collections.abc import Iterator
from urllib.parse import quote

from django.db.models import Count
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from challenges import access, boards, files
from challenges.address import site_address
from challenges.models import Board, Cohort, Revision, Standing, Worker
from challenges.pages.markdown import to_html
from challenges.pages.submissions import entry_context
from challenges.submitting import largest_upload
from challenges.work.pipelines import limits_of
from grader.metrics.metric import Kind, Need
from grader.pipelines import SUFFIXES
from grader.tasks import TASKS


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    on_public_boards = Standing.objects.filter(board__kind=Board.Kind.PUBLIC, ranked=True)
    teams = dict(on_public_boards.values_list("board__challenge").annotate(Count("id")))
    # A cohort's challenges are on its own page.
    challenges = [c for c in access.readable_challenges(request.user) if not c.cohort_id]
    context = {
        "challenges": [(challenge, teams.get(challenge.pk, 0)) for challenge in challenges],
        "cohorts": Cohort.objects.filter(memberships__user_id=request.user.pk or 0).order_by("-pk"),
    }
    return render(request, "challenges/home.html", context)


@require_safe
def overview(request: HttpRequest, slug: str) -> HttpResponse:
    board = access.find_even_hidden_board(request.user, slug, Board.Kind.PUBLIC)
    challenge = board.challenge
    context = entry_context(request.user, challenge) | {
        "largest_upload": largest_upload(challenge),
        # A picture that the description shows needs no link.
        "downloads": {
            name: files.size(file.name)
            for name, file in challenge.downloads.items()
            if f'src="files/{quote(name)}"' not in to_html(challenge.description)
        },
        "api": f"{site_address(request)}/api/v1/challenges/{challenge.slug}",
        "rungs": boards.rungs(board),
        "requirements": list(_requirements(challenge.revision)),
        "plot": TASKS[challenge.revision.task].plot,
    }
    if challenge.takes_pipelines:
        context |= {
            "sandbox": Worker.for_pipelines(),
            "limits": limits_of(challenge),
            "starter": challenge.starter or TASKS[challenge.revision.task].starter,
            "suffixes": SUFFIXES,
        }
    return render(request, "challenges/overview.html", context)


@require_safe
def download(request: HttpRequest, slug: str, name: str) -> FileResponse:
    return files.download(access.find_download(request.user, slug, name), name)


def _requirements(revision: Revision) -> Iterator[str]:
    """What a student must know of the metrics' settings before they send a file."""
    needs = {need for metric in revision.metrics for need in metric.needs}
    if revision.metric.takes is Kind.PROBABILITY:
        yield (
            f"Send the probability of the class {revision.positive_class}."
            if revision.positive_class
            else "Send a column of probabilities for each class, named after it."
        )
    if Need.POSITIVE_CLASS in needs:
        yield f"The positive class is {revision.positive_class}."
    if Need.FEATURES in needs:
        smallest = revision.rules.smallest_cluster(revision.test_rows)
        yield (
            f"A silhouette needs 2 to {revision.max_clusters:,} clusters, "
            f"each of at least {smallest:,} rows."
        )
