"""Boards of any size, filled with made-up scores. Django must be set up first."""

import time

import numpy as np

SUBMISSIONS_EACH = 10

Headers = dict[str, str]


def populate(sizes: dict[str, int], viewers: int) -> list[Headers]:
    """Give each challenge that many teams. Returns the headers of some who stand on every board."""
    from django.db import transaction
    from django.test import Client

    from heldout.accounts.models import User
    from heldout.accounts.tokens import issue_token

    with transaction.atomic():
        names = (f"team{n}" for n in range(max(sizes.values())))
        users = User.objects.bulk_create(User(username=name) for name in names)
    for slug, size in sizes.items():
        with transaction.atomic():
            _enter(slug, users[:size])

    _await_ties()

    headers = []
    for user in users[:viewers]:
        browser = Client()
        browser.force_login(user)
        headers.append(
            {
                "Cookie": f"heldout_session={browser.session.session_key}",
                "Authorization": f"Bearer {issue_token(user, 'benchmark')}",
            }
        )
    return headers


def _await_ties() -> None:
    """From the site's own workers, which must not still be at it while something is timed."""
    from django.db.models import F

    from challenges.models import Board

    while Board.objects.filter(version__gt=F("resampled")).exists():
        time.sleep(0.1)


def _enter(slug: str, users: list) -> None:
    from datetime import timedelta

    from django.utils import timezone

    from challenges.models import Challenge, Draws, Member, Score, Submission, Team
    from challenges.standings import update_standings
    from challenges.teams.naming import named
    from challenges.work.scoring import as_score
    from grader.outcomes import Scored
    from grader.statistics.bootstrap import DRAWS
    from grader.statistics.ties import Drawn

    rng, then = np.random.default_rng(0), timezone.now() - timedelta(days=1)
    challenge = Challenge.objects.get(slug=slug)
    names = challenge.revision.metric_names
    teams = Team.objects.bulk_create(
        Team(challenge=challenge, **named(user.username)) for user in users
    )
    Member.objects.bulk_create(
        Member(team=team, user=user, challenge=challenge)
        for team, user in zip(teams, users, strict=True)
    )
    for _ in range(SUBMISSIONS_EACH):
        submissions = Submission.objects.bulk_create(
            Submission(team=team, user=user, received_at=then, scored_at=then, status="scored")
            for team, user in zip(teams, users, strict=True)
        )
        draws = rng.uniform(0.4, 0.7, (len(submissions), 2, len(names))).tolist()
        scores = Score.objects.bulk_create(
            as_score(
                challenge.revision,
                submission,
                Scored(*(dict(zip(names, part, strict=True)) for part in parts)),
            )
            for submission, parts in zip(submissions, draws, strict=True)
        )
        Draws.objects.bulk_create(
            Draws(
                score=score,
                public=Drawn.of(0, rng.normal(0, 0.01, DRAWS)).packed,
                private=Drawn.of(0, rng.normal(0, 0.01, DRAWS)).packed,
                public_interval=[round(score.public + side, 3) for side in (-0.02, 0.02)],
                private_interval=[round(score.private + side, 3) for side in (-0.02, 0.02)],
            )
            for score in scores
        )
    Score.objects.filter(draws__isnull=False, resampled=False).update(resampled=True)
    update_standings(challenge)
