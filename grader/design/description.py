"""A first page for students, which the instructor can rewrite."""

import re
import string
from collections.abc import Mapping

from grader.design.fields import Field

_PUNCTUATION = re.compile(f"[{re.escape(string.punctuation)}]")


def describe(goal: str, target: str, features: Mapping[str, Field]) -> str:
    """`features` are those that are published, by the names that they have in the files."""
    lines = [goal.format(target=f"**{_as_text(target)}**")]
    if features:
        lines += ["", "## Columns", "", "| column | holds |", "|---|---|"]
        lines += [f"| {_as_text(name)} | {_contents(field)} |" for name, field in features.items()]
    return "\n".join([*lines, ""])


def _contents(field: Field) -> str:
    return f"{field.type}, with gaps" if field.gaps.any() else field.type


def _as_text(name: str) -> str:
    """An underscore within a word is no emphasis, and escaping it would clutter the source."""
    return re.sub(r"(?<=[^\W_])\\_(?=[^\W_])", "_", _PUNCTUATION.sub(r"\\\g<0>", name))
