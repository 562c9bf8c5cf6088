"""The calls that cross-validate a pipeline."""

from django.http import HttpRequest
from ninja import Status

from challenges import access
from challenges.api.routing import router
from challenges.validation.requesting import request_validation
from challenges.validation.results import ValidationResult, validation_of


@router.post("/submissions/{submission_id}/validation", response={202: ValidationResult})
def create_validation(request: HttpRequest, submission_id: int) -> Status[ValidationResult]:
    """Cross-validate a scored or checked pipeline on the training rows. It uses no attempt."""
    user = access.signed_in(request.user)
    submission = access.find_submission(user, submission_id)
    request_validation(user, submission)
    return Status(202, validation_of(submission))


@router.get("/submissions/{submission_id}/validation", response=ValidationResult)
def get_validation(request: HttpRequest, submission_id: int) -> ValidationResult:
    """Ask until its status is neither `queued` nor `running`."""
    return validation_of(access.find_submission(request.user, submission_id))
