"""Starting, pausing and prolonging a challenge. Each gives the changes for `edit_challenge`."""

from datetime import datetime, timedelta
from typing import Any

from challenges.models import Challenge
from challenges.models.challenge import State

Changes = dict[str, Any]


def start(challenge: Challenge, now: datetime) -> Changes:
    if challenge.is_launched:
        return {}
    changes = {"published": True} | _running(challenge, now)
    if challenge.opens_at and challenge.opens_at > now:
        changes["opens_at"] = now
    return changes


def resume(challenge: Challenge, now: datetime) -> Changes:
    return _running(challenge, now) if challenge.state == State.PAUSED else {}


def pause(challenge: Challenge, now: datetime) -> Changes:
    if challenge.state != State.OPEN:
        return {}
    time_left = challenge.closes_at - now if challenge.closes_at else None
    return {"paused": True, "closes_at": None, "time_left": time_left}


def prolong(challenge: Challenge, now: datetime, by: timedelta) -> Changes:
    """Without a deadline, this sets one."""
    if challenge.reveal_began_at:
        return {}
    if challenge.closes_at is None and (challenge.paused or not challenge.is_launched):
        return {"time_left": (challenge.time_left or timedelta()) + by}
    return {"closes_at": max(now, challenge.closes_at or now) + by}


def freeze(challenge: Challenge, now: datetime) -> Changes:
    return {} if challenge.is_frozen or challenge.reveal_began_at else {"frozen_at": now}


def _running(challenge: Challenge, now: datetime) -> Changes:
    if challenge.time_left is None:
        return {"paused": False}
    return {"paused": False, "closes_at": now + challenge.time_left}
