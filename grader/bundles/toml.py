"""Reading and writing a manifest, with messages for whoever edits it by hand."""

import tomllib
from typing import Any, get_args

import tomli_w
from pydantic import BaseModel, ConfigDict, ValidationError

from grader.bundles.text import read_text
from grader.outcomes import InputError
from grader.wording import blaming, megabytes, quote

_SIZE_LIMIT = 1_000_000


class Table(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, frozen=True, allow_inf_nan=False)


def read_toml[T: Table](raw: bytes, name: str, table: type[T], known_format: int) -> T:
    text = read_text(raw[: _SIZE_LIMIT + 1], name)
    with blaming(name):
        if len(raw) > _SIZE_LIMIT:
            raise InputError(
                f"It is larger than the limit of {megabytes(_SIZE_LIMIT)}. Shorten it."
            )
        try:
            keys = tomllib.loads(text)
        except (ValueError, RecursionError) as error:
            raise InputError(f"It is no valid TOML. {error}. Mend that line.") from error
        _check_format(keys.get("format"), known_format)
        try:
            return table.model_validate(keys)
        except ValidationError as error:
            raise InputError(_explain(error, table)) from error


def write_toml(table: Table) -> bytes:
    return tomli_w.dumps(table.model_dump(exclude_defaults=True), multiline_strings=True).encode()


def _check_format(number: object, known: int) -> None:
    if type(number) is int and number > known:
        raise InputError(
            f"It has format = {number}, and this version of Heldout reads format = {known}. "
            "Update Heldout."
        )
    if number != known:
        raise InputError(f"It does not state its format. Begin it with format = {known}.")


def _explain(error: ValidationError, table: type[Table]) -> str:
    # A misspelt key is also a missing one, and the spelling says more.
    fault: Any = min(error.errors(), key=lambda fault: fault["type"] != "extra_forbidden")
    path = [step for step in fault["loc"] if isinstance(step, str)]
    key = quote(".".join(path))
    places = (step + 1 for step in fault["loc"] if isinstance(step, int))
    where = f" (in entry {place} of {quote(path[0])})" if (place := next(places, 0)) else ""
    if fault["type"] == "extra_forbidden":
        for step in path[:-1]:
            table = _table_in(table.model_fields[step].annotation)
        known = ", ".join(table.model_fields)
        return f"There is no key {key}. Remove it{where}, or use one of {known}."
    if fault["type"] == "missing":
        return f"{key} is missing. Add it{where}."
    if fault["type"] in ("model_type", "dict_type"):
        return f"{key} must be a table. Write its keys below a heading in square brackets."
    return f"{key} has a wrong value: {fault['msg'].removeprefix('Value error, ')}{where}."


def _table_in(annotation: Any) -> type[Table]:
    """Of a table, a list of them, or an optional one."""
    table: type[Table] = (get_args(annotation) or [annotation])[0]
    return table
