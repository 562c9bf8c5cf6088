"""challenge.toml: its keys, and how it is read and written."""

import tomllib
from datetime import datetime
from typing import Annotated, Any

import tomli_w
from pydantic import AfterValidator, BaseModel, ConfigDict, ValidationError

from grader.bundles import names
from grader.bundles.text import read_text
from grader.outcomes import InputError
from grader.rules import DEFAULT_MAX_CLUSTERS
from grader.wording import blaming, megabytes, quote

FORMAT = 1
_SIZE_LIMIT = 1_000_000


def _plain(value: object) -> object:
    if isinstance(value, bool | int | str) or (isinstance(value, datetime) and value.tzinfo):
        return value
    raise ValueError(
        "give true, false, a whole number, text in quotes, or a time with its offset, such as "
        "2030-05-01T17:00:00+02:00"
    )


class _Table(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, frozen=True)


class RulesTable(_Table):
    task: str
    metrics: list[str] | None = None
    positive_class: str | None = None
    season: int = 1
    max_clusters: int = DEFAULT_MAX_CLUSTERS
    min_cluster_size: int | None = None


class CustomMetricTable(_Table):
    title: str
    higher_is_better: bool
    takes: str


class BaselineTable(_Table):
    name: str
    file: str
    hint: str = ""


class Manifest(_Table):
    format: int
    slug: str = ""
    title: str = ""
    summary: str = ""
    files: list[str] = []
    """Those in files/. Only by this list can an export tell its own from someone else's."""
    rules: RulesTable
    custom_metric: CustomMetricTable | None = None
    settings: dict[str, Annotated[object, AfterValidator(_plain)]] = {}
    baselines: list[BaselineTable] = []

    def own_files(self) -> set[str]:
        own = {
            *(names.MANIFEST, names.DESCRIPTION, names.STARTER),
            *(names.TRAIN, names.TEST, names.SOLUTION),
            *([names.METRIC] if self.custom_metric else []),
            *(names.BASELINES + baseline.file for baseline in self.baselines),
            *(names.ATTACHMENTS + name for name in self.files),
        }
        names.check_names(own)
        return own


def read_manifest(raw: bytes) -> Manifest:
    text = read_text(raw[: _SIZE_LIMIT + 1], names.MANIFEST)
    with blaming(names.MANIFEST):
        if len(raw) > _SIZE_LIMIT:
            raise InputError(
                f"It is larger than the limit of {megabytes(_SIZE_LIMIT)}. Shorten it."
            )
        try:
            keys = tomllib.loads(text)
        except (ValueError, RecursionError) as error:
            raise InputError(f"It is no valid TOML. {error}. Mend that line.") from error
        _check_format(keys.get("format"))
        try:
            return Manifest.model_validate(keys)
        except ValidationError as error:
            raise InputError(_explain(error)) from error


def write_manifest(manifest: Manifest) -> bytes:
    keys = manifest.model_dump(exclude_defaults=True)
    return tomli_w.dumps(keys, multiline_strings=True).encode()


def _check_format(number: object) -> None:
    if type(number) is int and number > FORMAT:
        raise InputError(
            f"It has format = {number}, and this version of Heldout reads format = {FORMAT}. "
            "Update Heldout."
        )
    if number != FORMAT:
        raise InputError(f"It does not state its format. Begin it with format = {FORMAT}.")


def _explain(error: ValidationError) -> str:
    # A misspelt key is also a missing one, and the spelling says more.
    fault: Any = min(error.errors(), key=lambda fault: fault["type"] != "extra_forbidden")
    path = [step for step in fault["loc"] if isinstance(step, str)]
    key = quote(".".join(path))
    if fault["type"] == "extra_forbidden":
        table = _TABLES[path[0]] if len(path) > 1 else Manifest
        return f"There is no key {key}. Remove it, or use one of {', '.join(table.model_fields)}."
    if fault["type"] == "missing":
        return f"{key} is missing. Add it."
    if fault["type"] in ("model_type", "dict_type"):
        return f"{key} must be a table. Write its keys below a heading in square brackets."
    return f"{key} has a wrong value: {fault['msg'].removeprefix('Value error, ')}."


_TABLES: dict[str, type[_Table]] = {
    "rules": RulesTable,
    "custom_metric": CustomMetricTable,
    "baselines": BaselineTable,
}
