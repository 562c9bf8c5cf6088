"""A submission's plots."""

from django.http import HttpRequest, HttpResponse
from ninja import Schema
from ninja.pagination import paginate

from challenges import access
from challenges.address import site_address
from challenges.api.routing import router
from challenges.feedback.plots import ConfusionMatrix, confusion_matrix, gallery_of, picture
from challenges.results import result_of


class PlotOut(Schema):
    name: str
    title: str
    caption: str
    alt: str
    url: str | None
    withheld: str | None


@router.get("/submissions/{submission_id}/plots", response=list[PlotOut])
@paginate
def list_plots(request: HttpRequest, submission_id: int) -> list[PlotOut]:
    """The main one first. One that cannot be drawn has no `url`, and `withheld` says why.

    There are none without a score, or where the test rows are hidden.
    """
    submission = access.find_submission(request.user, submission_id)
    gallery = gallery_of(submission.sender.challenge, result_of(submission))
    folder = f"{site_address(request)}/api/v1/submissions/{submission.pk}/plots"
    return [
        PlotOut(
            name=plot.name,
            title=plot.title,
            caption=plot.caption,
            alt=plot.alt,
            url=None if reason else f"{folder}/{plot.name}.png",
            withheld=reason or None,
        )
        for plot, reason in [*((plot, "") for plot in gallery.ready), *gallery.withheld]
    ]


@router.get("/submissions/{submission_id}/plots/{name}.png")
def get_plot(
    request: HttpRequest, submission_id: int, name: str, dark: bool = False
) -> HttpResponse:
    """A transparent picture of 1400 by 800 pixels. On a 429, ask again in a few seconds."""
    submission = access.find_submission(request.user, submission_id)
    return HttpResponse(picture(request, submission, name, dark), content_type="image/png")


@router.get("/submissions/{submission_id}/confusion", response=ConfusionMatrix)
def get_confusion_matrix(request: HttpRequest, submission_id: int) -> ConfusionMatrix:
    """`counts` has a row for each true class, and a column for each predicted one."""
    return confusion_matrix(request, access.find_submission(request.user, submission_id))
