"""A challenge as a bundle, which is what an export writes and an import reads."""

from collections.abc import Mapping
from typing import Any

from django.utils import timezone

from challenges import files
from challenges.authoring.creating import page_of
from challenges.authoring.settings import parse_settings
from challenges.models import Challenge, Submission
from challenges.work.loaded import Sources
from grader.blueprint import Baseline, Blueprint
from grader.bundles import Bundle

LASTING_SETTINGS = (
    "accepts",
    "time_limit",
    "daily_limit",
    "cooldown",
    "final_picks",
    "team_size",
    "board_shows",
    "reveal_at_close",
)
_TIMES = ("opens_at", "frozen_at", "closes_at")


def bundle_of(challenge: Challenge) -> Bundle:
    settings = {name: getattr(challenge, name) for name in LASTING_SETTINGS}
    settings |= {name: time for name in _TIMES if (time := getattr(challenge, name))}
    return Bundle(blueprint_of(challenge), settings, attachments_of(challenge), notes=())


def blueprint_of(challenge: Challenge) -> Blueprint:
    baselines = Submission.objects.filter(
        team__challenge=challenge, team__is_baseline=True, team__disqualified=False
    )
    return Blueprint(
        **page_of(challenge),
        rules=challenge.revision.rules,
        train=files.read(challenge.train.name),
        test=files.read(challenge.test.name),
        solution=files.read(challenge.revision.solution.name),
        baselines=tuple(
            Baseline(each.sender.name, each.sender.hint, files.read(each.predictions.name))
            for each in baselines.select_related("team").order_by("id")
        ),
        structure=Sources.of(challenge, challenge.revision).structure(),
    )


def attachments_of(challenge: Challenge) -> dict[str, bytes]:
    return {each.name: files.read(each.file.name) for each in challenge.attachments.all()}


def settings_from(written: Mapping[str, object]) -> tuple[dict[str, Any], tuple[str, ...]]:
    """From a challenge.toml, where `false` stands for none, and notes on what was left out."""
    optional = (*_TIMES, "daily_limit")
    settings = parse_settings(
        {
            name: None if name in optional and value is False else value
            for name, value in written.items()
        }
    )
    # It would arrive closed, and might reveal itself at once.
    ends = filter(None, map(settings.get, ("frozen_at", "closes_at")))
    if any(end < timezone.now() for end in ends):
        note = "Its freeze or deadline has passed, so its times were left out."
        return {name: settings[name] for name in settings if name not in _TIMES}, (note,)
    return settings, ()
