"""The libraries that students can import."""

import platform
from collections.abc import Iterable, Mapping
from functools import cache
from importlib.metadata import Distribution, distributions

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

_STANDARD = ("numpy", "pandas", "scipy", "scikit-learn")
_SITE = "heldout"
_INSTALLERS = ("pip", "setuptools", "uv", "wheel")


@cache
def libraries() -> dict[str, str]:
    """Versions by name: the standard libraries, then what was installed beside the site."""
    return {"Python": platform.python_version(), **_libraries_among(distributions())}


def _libraries_among(found: Iterable[Distribution]) -> dict[str, str]:
    installed: dict[str, Distribution] = {canonicalize_name(d.name): d for d in found if d.name}
    extras = installed[_SITE].metadata.get_all("Provides-Extra", []) if _SITE in installed else []
    plumbing = _with_requirements([(_SITE, extra) for extra in ("", *extras)], installed)
    plumbing |= _with_requirements([(name, "") for name in _INSTALLERS], installed)
    needs = {
        name: _with_requirements([(name, "")], installed) - {name}
        for name in installed.keys() - plumbing
    }
    # What only came along with another library is left out, unless it works on arrays itself.
    brought = set().union(*needs.values())
    added = sorted(name for name in needs if name not in brought or "numpy" in needs[name])
    return {installed[name].name: installed[name].version for name in (*_STANDARD, *added)}


def _with_requirements(
    wanted: list[tuple[str, str]], installed: Mapping[str, Distribution]
) -> set[str]:
    """`wanted` pairs a name with one of its extras, or with none."""
    seen = set()
    while wanted:
        name, extra = pair = wanted.pop()
        if pair in seen or name not in installed:
            continue
        seen.add(pair)
        for need in map(Requirement, installed[name].requires or ()):
            if need.marker is None or need.marker.evaluate({"extra": extra}):
                wanted += [(canonicalize_name(need.name), extra) for extra in ("", *need.extras)]
    return {name for name, _ in seen}
