"""How the site's machinery is doing. The queues and the workers are those of the whole site."""

from dataclasses import dataclass
from datetime import datetime

from django.contrib import messages
from django.db.models import Count, Min, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils import timezone

from challenges import access
from challenges.admin.rendering import page
from challenges.authoring.editing import retry
from challenges.models import Job, Submission, Worker

SHOWN_FAILURES = 100


@dataclass(frozen=True)
class Line:
    name: str
    waiting: int = 0
    running: int = 0
    oldest: datetime | None = None


def lines() -> list[Line]:
    due = Q(available_at__lte=timezone.now())
    rows = Job.objects.values_list("queue").annotate(
        waiting=Count("id", filter=due), running=Count("id", filter=~due), oldest=Min("created_at")
    )
    found = {queue: figures for queue, *figures in rows}
    return [Line(queue.label, *found.get(queue, ())) for queue in Job.Queue]


def status(request: HttpRequest) -> HttpResponse:
    failed = Submission.objects.filter(
        status=Submission.Status.FAILED,
        team__challenge__in=access.instructed_challenge_ids(request.user),
    )
    if request.method == "POST":
        chosen = request.POST.get("submission", "")
        ids = [pk for pk in failed.values_list("pk", flat=True) if chosen in ("all", str(pk))]
        count = retry(failed.filter(pk__in=ids), str(request.user))
        messages.success(request, f"Queued again: {count:,}.")
        return redirect(request.path)
    return page(
        request,
        "status",
        "Status",
        lines=lines(),
        workers=Worker.live().order_by("name"),
        failed=failed.select_related("team__challenge").order_by("-pk")[:SHOWN_FAILURES],
    )
