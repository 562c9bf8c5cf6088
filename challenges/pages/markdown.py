"""Instructors' Markdown as HTML that is safe on a challenge's page."""

import re
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from html import escape
from typing import Any

import nh3
from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from markdown_it.renderer import RendererHTML
from markdown_it.token import Token
from mdit_py_plugins.dollarmath import dollarmath_plugin
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

_LONGEST_FORMULA = 2_000
_OWN_FILE = re.compile(r"(?:\./)?(?:files/)?((?!\.|%2[eE])[^/\\:?#]+)")
_MATH_TAGS = {
    *["math", "mrow", "mi", "mn", "mo", "mtext", "mspace", "mstyle", "mpadded", "mphantom"],
    *["msub", "msup", "msubsup", "munder", "mover", "munderover", "mfrac", "msqrt", "mroot"],
    *["mtable", "mtr", "mtd"],
}
_MATH_ATTRIBUTES = {
    *["display", "displaystyle", "mathvariant", "accent", "stretchy", "fence", "form"],
    *["linethickness", "columnalign", "movablelimits"],
}


@lru_cache(maxsize=512)
def to_html(text: str) -> str:
    return _sanitiser.clean(_markdown.render(text))


def highlight_python(code: str) -> str:
    return highlight(code, PythonLexer(), HtmlFormatter(nowrap=True))


def _highlight(code: str, language: str, attributes: str) -> str:
    return highlight_python(code) if language == "python" else ""


def _formula(latex: str, options: dict[str, Any]) -> str:
    if len(latex) <= _LONGEST_FORMULA:
        # The converter has no common class for its errors.
        with suppress(Exception):
            return convert(latex, display="block" if options["display_mode"] else "inline")
    return f"<code>{escape(latex)}</code>"


def _picture(
    renderer: RendererHTML, tokens: Sequence[Token], index: int, options: Any, env: Any
) -> str:
    """Only the challenge's own files: a page loads nothing from another host."""
    source, label = str(tokens[index].attrs["src"]), escape(tokens[index].content)
    if name := _own_file(source):
        return f'<img src="files/{escape(name)}" alt="{label}">'
    return f'<a href="{escape(source)}">{label or escape(source)}</a>'


def _own_file(address: str) -> str | None:
    match = _OWN_FILE.fullmatch(address)
    return match[1] if match else None


def _only_own_pictures(tag: str, attribute: str, value: str) -> str | None:
    return value if attribute != "src" or _own_file(value) else None


_markdown = MarkdownIt("js-default", {"highlight": _highlight})
# Without spaces or digits around them, so that "from $5 to $10" is no formula.
_markdown.use(
    dollarmath_plugin, allow_space=False, allow_digits=False, double_inline=True, renderer=_formula
)
_markdown.add_render_rule("image", _picture)
_sanitiser = nh3.Cleaner(
    tags=nh3.ALLOWED_TAGS | _MATH_TAGS,
    attributes={
        "a": {"href"},
        "img": {"src", "alt"},
        "ol": {"start"},
        "span": {"class"},
        "mspace": {"width"},
        **dict.fromkeys(_MATH_TAGS - {"mspace"}, _MATH_ATTRIBUTES),
    },
    attribute_filter=_only_own_pictures,
)
