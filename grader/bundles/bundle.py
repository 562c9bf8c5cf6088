"""A challenge apart from any site."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from grader.blueprint import Blueprint


@dataclass(frozen=True)
class Bundle:
    blueprint: Blueprint
    settings: Mapping[str, object] = field(default_factory=dict)
    """Each a bool, int, str or aware datetime, for the site to judge. None comes back as False."""
    attachments: Mapping[str, bytes] = field(default_factory=dict)
    """Extra files for students to download, by name."""
    notes: tuple[str, ...] = ()
    """What was assumed or left out when it was read. For the instructor."""
