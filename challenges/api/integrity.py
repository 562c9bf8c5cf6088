"""The call for a challenge's flags."""

from django.http import HttpRequest

from challenges import access
from challenges.api.routing import router
from challenges.integrity.flags import Inspection, inspection


@router.get("/challenges/{slug}/flags", response=Inspection)
def get_flags(request: HttpRequest, slug: str) -> Inspection:
    """For its instructors. Ask until `status` has stopped waiting. A flag is no proof."""
    return inspection(access.find_instructed_challenge(request.user, slug))
