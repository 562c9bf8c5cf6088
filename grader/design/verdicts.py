"""Which columns are published: the sound ones, unless the instructor decides otherwise."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from grader.design.choices import Choices
from grader.design.fields import Field
from grader.design.preview import ColumnVerdict, Finding
from grader.design.sheet import Sheet
from grader.design.suspects.search import EMPTY
from grader.outcomes import InputError
from grader.wording import EXAMPLES, count, listing, quote


@dataclass(frozen=True)
class Wishes:
    keep: tuple[str, ...]
    drop: tuple[str, ...]
    """Both as the table spells them."""

    @classmethod
    def of(cls, sheet: Sheet, target: Field, choices: Choices) -> Wishes:
        keep = dict.fromkeys(sheet.find(name, "to keep").name for name in choices.keep)
        drop = dict.fromkeys(sheet.find(name, "to drop").name for name in choices.drop)
        if target.name in keep | drop:
            raise InputError(
                f"{quote(target.name)} is the target, so it can be neither kept nor dropped. Name "
                "only other columns."
            )
        if both := [name for name in keep if name in drop]:
            raise InputError(f"You chose both to keep and to drop {listing(both)}. Choose one.")
        return cls(tuple(keep), tuple(drop))

    def verdicts(
        self, fields: Sequence[Field], suspects: Mapping[Field, str]
    ) -> tuple[ColumnVerdict, ...]:
        return tuple(
            ColumnVerdict(
                field.name,
                field.name in self.keep or not (field in suspects or field.name in self.drop),
                suspects.get(field, ""),
            )
            for field in fields
        )


def suspicions(verdicts: Sequence[ColumnVerdict]) -> list[Finding]:
    findings = [
        Finding(
            f"{quote(v.name)} is {'kept as you chose' if v.published else 'left out'}. "
            f"{v.suspicion}",
            mended=not v.published,
        )
        for v in verdicts
        if v.suspicion not in ("", EMPTY)
    ]
    if empty := [v.name for v in verdicts if v.suspicion == EMPTY and not v.published]:
        columns = count(len(empty), "empty column is", "empty columns are")
        findings.append(Finding(f"{columns} left out: {listing(empty)}.", mended=True))
    return findings


def require_features(verdicts: Sequence[ColumnVerdict]) -> None:
    if any(verdict.published and verdict.suspicion != EMPTY for verdict in verdicts):
        return
    if not verdicts:
        raise InputError(
            "The table has no column but the target. Add columns to predict it from, or choose "
            "forecasting."
        )
    reasons = [finding.message for finding in suspicions(verdicts)[:EXAMPLES]]
    raise InputError(
        " ".join(["No column is left to predict from.", *reasons, "Keep one, or add columns."])
    )
