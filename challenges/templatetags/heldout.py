"""How scores, times and Markdown look on a page."""

from datetime import UTC, datetime, timedelta
from decimal import Decimal

from django import template
from django.utils import timezone
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe
from django.utils.timesince import timesince

from challenges import access
from challenges.admin.rendering import tabs
from challenges.models import Challenge, Cohort
from challenges.pages.markdown import to_html
from challenges.qr import qr_code
from grader.outcomes import SIGNIFICANT_DIGITS
from grader.tasks import TASKS
from grader.wording import megabytes, rough

register = template.Library()
register.filter(megabytes)
register.filter(rough)
register.filter("qr_code", qr_code)
register.filter("admin_tabs", tabs)


@register.filter
def score(value: float | None) -> str:
    """With trailing zeros, so that a column lines up, and without an exponent where that fits."""
    if value is None:
        return "–"
    scientific = f"{value:.{SIGNIFICANT_DIGITS - 1}e}"
    return f"{Decimal(scientific):,f}" if value == 0 or 1e-3 <= abs(value) < 1e12 else scientific


@register.filter
def ends(interval: tuple[float, float]) -> tuple[str, str]:
    """With equally many decimals, and no more than they need, since they are rounded alike."""
    low, high = map(score, interval)
    if "e" in low + high:
        return low, high
    decimals = max(len(text.partition(".")[2].rstrip("0")) for text in (low, high))
    return f"{interval[0]:,.{decimals}f}", f"{interval[1]:,.{decimals}f}"


@register.filter
def thousands(count: int) -> str:
    return f"{count:,}"


@register.filter
def metric_title(name: str, challenge: Challenge) -> str:
    return next(metric.title for metric in challenge.revision.metrics if metric.name == name)


@register.filter
def task_title(challenge: Challenge) -> str:
    return TASKS[challenge.revision.task].title


@register.filter
def instructs(viewer: access.Viewer, challenge: Challenge) -> bool:
    return access.may_instruct(viewer, challenge)


@register.filter
def leads(viewer: access.Viewer, cohort: Cohort) -> bool:
    return access.may_lead(viewer, cohort.pk)


@register.filter
def creates(viewer: access.Viewer) -> bool:
    return access.may_create(viewer)


@register.filter
def moment(when: datetime) -> SafeString:
    """In UTC, so that a cached page suits everyone. site.js rewrites it in the viewer's zone."""
    utc = when.astimezone(UTC)
    return format_html(
        '<time datetime="{}">{}</time>',
        utc.isoformat(timespec="seconds"),
        f"{utc.day} {utc:%b %Y, %H:%M} UTC",
    )


@register.filter
def clock(span: timedelta) -> str:
    minutes, seconds = divmod(round(span.total_seconds()), 60)
    return f"{minutes}:{seconds:02}"


@register.filter
def age(since: datetime) -> str:
    seconds = (timezone.now() - since).total_seconds()
    return f"{seconds:.0f} s" if seconds < 120 else timesince(since)


@register.filter
def seconds_left(until: datetime) -> int:
    """For site.js to count down from, since a device's own clock may be off."""
    return round((until - timezone.now()).total_seconds())


@register.filter
def markdown(text: str) -> SafeString:
    return mark_safe(to_html(text))
