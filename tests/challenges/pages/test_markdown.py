import re

import pytest

from challenges.pages.markdown import to_html


def test_formulas_become_mathml():
    html = to_html("Use $x^2$, and\n\n$$\\sqrt{\\frac{1}{n} \\sum_i e_i^2}$$")
    assert '<math display="inline"><mrow><msup><mi>x</mi><mn>2</mn></msup>' in html
    assert re.search('<math display="block">.*<msqrt>.*<mfrac>', html)


def test_prices_and_broken_formulas_stay_text():
    assert to_html("From $5 to $10.") == "<p>From $5 to $10.</p>\n"
    assert "<code>x^</code>" in to_html("$x^$")
    assert "<math" not in to_html("$" + "x+" * 2_000 + "1$")


def test_a_picture_from_another_host_becomes_a_link():
    assert '<img src="files/plot.png" alt="Sizes">' in to_html("![Sizes](plot.png)")
    assert '<a href="https://example.org/p.png"' in to_html("![Sizes](https://example.org/p.png)")


@pytest.mark.parametrize(
    "text",
    [
        "<script>alert(1)</script>",
        "<img src=x onerror=alert(1)>",
        "[a](javascript:alert(1))",
        "![a](//example.org/p.png)",
        "![a](../../../admin/logout/)",
        "![a](%2e%2e)",
        '![" onerror="alert(1)](p.png)',
        r"$\href{javascript:alert(1)}{x}$",
        r"$\text{<script>alert(1)</script>}$",
        r"$\text{</math><img src=//example.org/p.png onerror=alert(1)>}$",
        r"$\style{background:url(//example.org)}{x}$",
        '$$x$$ (" onclick="alert(1))',
    ],
)
def test_nothing_runs_or_loads_from_elsewhere(text):
    tags = " ".join(re.findall(r"<[^>]*>", re.sub(r'alt="[^"]*"', "", to_html(text))))
    assert not re.search(r"script|\bon\w+=|style=|src=\"(?!files/p\.png)", tags)
