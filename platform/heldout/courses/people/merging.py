"""Making one enrolment of two that are the same person. Hand-ins follow the account anyway."""

from collections.abc import Mapping

from heldout.courses.models import Enrolment, Extension, Mark, RegradeRequest


def merge(into: Mapping[int, Enrolment]) -> None:
    """By the id of each enrolment that goes, the one that inherits from it."""
    if not into:
        return
    marks = list(Mark.objects.filter(enrolment__in=into).only("enrolment"))
    for mark in marks:
        mark.enrolment = into[mark.enrolment_id]
    Mark.objects.bulk_update(marks, ["enrolment"])
    _merge_extensions(into)
    _merge_requests(into)
    Enrolment.objects.filter(pk__in=into).delete()


def _merge_extensions(into: Mapping[int, Enrolment]) -> None:
    """Of two for one assignment, the later date and the greater number of attempts hold."""
    heirs_own = Extension.objects.filter(enrolment__in=list(into.values()))
    kept = {(each.assignment_id, each.enrolment_id): each for each in heirs_own}
    for each in Extension.objects.filter(enrolment__in=into):
        heir = into[each.enrolment_id]
        if own := kept.get((each.assignment_id, heir.pk)):
            own.due_at = max(filter(None, (own.due_at, each.due_at)), default=None)
            own.extra_attempts = max(own.extra_attempts, each.extra_attempts)
            own.reason = "; ".join(filter(None, (own.reason, each.reason)))[:300]
        else:
            each.enrolment = heir
            kept[each.assignment_id, heir.pk] = each
    Extension.objects.bulk_update(
        kept.values(), ["enrolment", "due_at", "extra_attempts", "reason"]
    )


def _merge_requests(into: Mapping[int, Enrolment]) -> None:
    """Only one for a part may be open, so two such become one."""
    heirs_own = RegradeRequest.objects.filter(enrolment__in=list(into.values()), answered_at=None)
    still_open = {(each.part_id, each.enrolment_id): each for each in heirs_own}
    changed = []
    for each in RegradeRequest.objects.filter(enrolment__in=into):
        heir = into[each.enrolment_id]
        if each.answered_at is None and (own := still_open.get((each.part_id, heir.pk))):
            own.text += f"\n\n{each.text}"
            changed.append(own)
        else:
            each.enrolment = heir
            changed.append(each)
    RegradeRequest.objects.bulk_update(changed, ["enrolment", "text"])
