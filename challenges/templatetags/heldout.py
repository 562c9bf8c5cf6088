"""How scores, times and Markdown look on a page."""

from datetime import UTC, datetime
from decimal import Decimal
from functools import lru_cache

import nh3
from django import template
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe
from markdown_it import MarkdownIt
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from challenges import access
from challenges.models import Challenge
from challenges.results import SIGNIFICANT_DIGITS
from grader.metrics import METRICS
from grader.tasks import TASKS
from grader.wording import megabytes

register = template.Library()
register.filter(megabytes)


@register.filter
def score(value: float | None) -> str:
    """With trailing zeros, so that a column lines up, and without an exponent where that fits."""
    if value is None:
        return "–"
    scientific = f"{value:.{SIGNIFICANT_DIGITS - 1}e}"
    return f"{Decimal(scientific):,f}" if value == 0 or 1e-3 <= abs(value) < 1e12 else scientific


@register.filter
def thousands(count: int) -> str:
    return f"{count:,}"


@register.filter
def metric_title(name: str) -> str:
    return METRICS[name].title


@register.filter
def task_title(challenge: Challenge) -> str:
    return TASKS[challenge.revision.task].title


@register.filter
def instructs(viewer: access.Viewer, challenge: Challenge) -> bool:
    return access.may_instruct(viewer, challenge)


@register.filter
def moment(when: datetime) -> SafeString:
    """In UTC, so that a cached page suits everyone. site.js rewrites it in the viewer's zone."""
    utc = when.astimezone(UTC)
    return format_html(
        '<time datetime="{}">{}</time>',
        utc.isoformat(timespec="seconds"),
        f"{utc.day} {utc:%b %Y, %H:%M} UTC",
    )


def _highlight(code: str, language: str, attributes: str) -> str:
    if language != "python":
        return ""
    return highlight(code, PythonLexer(), HtmlFormatter(nowrap=True))


_markdown = MarkdownIt("js-default", {"highlight": _highlight})
# No pictures: a page loads nothing from another host.
_sanitiser = nh3.Cleaner(
    tags=nh3.ALLOWED_TAGS - {"img"}, attributes={"a": {"href"}, "ol": {"start"}, "span": {"class"}}
)


@register.filter
@lru_cache(maxsize=512)
def markdown(text: str) -> SafeString:
    return mark_safe(_sanitiser.clean(_markdown.render(text)))
