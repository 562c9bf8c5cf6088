"""Boards of any size, filled with made-up scores. Django must be set up first."""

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


def _enter(slug: str, users: list) -> None:
    from datetime import timedelta

    from django.utils import timezone

    from challenges.models import Challenge, Member, Score, Submission, Team
    from challenges.standings import update_standings
    from challenges.teams.naming import named
    from challenges.work.scoring import as_score
    from grader.outcomes import Scored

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
        Score.objects.bulk_create(
            as_score(
                challenge.revision,
                submission,
                Scored(*(dict(zip(names, part, strict=True)) for part in parts)),
            )
            for submission, parts in zip(submissions, draws, strict=True)
        )
    update_standings(challenge)
