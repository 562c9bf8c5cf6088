"""All that a new challenge is made from, whether it is built in or an instructor's."""

from dataclasses import dataclass

from grader.rules import Rules
from grader.structure import UNSTATED, Structure


@dataclass(frozen=True)
class Baseline:
    name: str
    hint: str
    """How to reach the next rung, in Markdown."""
    predictions: bytes
    """A file as a student would upload it."""


@dataclass(frozen=True)
class Blueprint:
    slug: str
    title: str
    summary: str
    description: str
    rules: Rules
    train: bytes
    test: bytes
    solution: bytes
    baselines: tuple[Baseline, ...] = ()
    starter: str = ""
    """A working pipeline file, which the challenge's editor opens with."""
    structure: Structure = UNSTATED
