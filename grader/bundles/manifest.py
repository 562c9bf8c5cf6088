"""challenge.toml and its keys."""

from datetime import datetime
from typing import Annotated

from pydantic import AfterValidator, Field

from grader.bundles import names
from grader.bundles.toml import Table, read_toml
from grader.rules import DEFAULT_MAX_CLUSTERS
from grader.structure import SplitKind

FORMAT = 1


def _plain(value: object) -> object:
    if isinstance(value, bool | int | str) or (isinstance(value, datetime) and value.tzinfo):
        return value
    raise ValueError(
        "give true, false, a whole number, text in quotes, or a time with its offset, such as "
        "2030-05-01T17:00:00+02:00"
    )


class RulesTable(Table):
    task: str
    metrics: list[str] | None = None
    positive_class: str | None = None
    season: int = 1
    max_clusters: int = DEFAULT_MAX_CLUSTERS
    min_cluster_size: int | None = None


class SplitTable(Table):
    by: SplitKind = Field(strict=False)
    column: str | None = None
    listed: bool = False
    """Whether split.csv lists each row's group or time."""


class CustomMetricTable(Table):
    title: str
    higher_is_better: bool
    takes: str


class BaselineTable(Table):
    name: str
    file: str
    hint: str = ""


class Manifest(Table):
    format: int
    slug: str = ""
    title: str = ""
    summary: str = ""
    files: list[str] = []
    """Those in files/. Only by this list can an export tell its own from someone else's."""
    rules: RulesTable
    split: SplitTable | None = None
    custom_metric: CustomMetricTable | None = None
    settings: dict[str, Annotated[object, AfterValidator(_plain)]] = {}
    baselines: list[BaselineTable] = []

    def own_files(self) -> set[str]:
        own = {
            *(names.MANIFEST, names.DESCRIPTION, names.STARTER),
            *(names.TRAIN, names.TEST, names.SOLUTION),
            *([names.KEYS] if self.split and self.split.listed else []),
            *([names.METRIC] if self.custom_metric else []),
            *(names.BASELINES + baseline.file for baseline in self.baselines),
            *(names.ATTACHMENTS + name for name in self.files),
        }
        names.check_names(own)
        return own


def read_manifest(raw: bytes) -> Manifest:
    return read_toml(raw, names.MANIFEST, Manifest, FORMAT)
