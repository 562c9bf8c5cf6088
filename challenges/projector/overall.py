"""One standing across several challenges, whose scores cannot be added up."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from challenges.models import Team
from challenges.models.challenge import CLOCK_ORDER, State
from challenges.projector.slides import Line, Slide


def overall(slides: Sequence[Slide]) -> Slide | None:
    """On each board, the first team gets 100 points, and the others less in equal steps."""
    shown = [slide for slide in slides if slide.board != "hidden"]
    # Points that join a named board to one of pseudonyms would tell who is who.
    if len(shown) < 2 or len({slide.pseudonyms for slide in shown}) > 1:
        return None
    # A team has a row in each challenge. They share its invitation, which must not get out.
    rows = Team.objects.filter(challenge__slug__in=[slide.key for slide in shown]).order_by("-pk")
    invites = dict(rows.values_list("pk", "invite"))
    keys = {invite: pk for pk, invite in invites.items()}
    points: dict[int, Fraction] = defaultdict(Fraction)  # floats would split ties
    names = {}
    for slide in shown:
        for line in slide.lines:
            if line.rank and line.key in invites:
                key = keys[invites[line.key]]
                points[key] += Fraction(100 * (slide.teams - line.rank + 1), slide.teams)
                names[key] = line.team
    totals = sorted(((total, key) for key, total in points.items()), key=lambda t: (-t[0], t[1]))
    first_with = {total: rank for rank, (total, _) in reversed(list(enumerate(totals, start=1)))}
    by_state = {State[slide.state.upper()]: slide for slide in reversed(shown)}
    running = next((by_state[state] for state in CLOCK_ORDER if state in by_state), shown[0])
    return replace(
        running,
        state="closed" if running.state == "revealing" else running.state,
        key="(overall)",
        title="Overall",
        metric="Points",
        higher_is_better=True,
        board="overall",
        teams=len(totals),
        without_intervals=False,
        lines=[Line(key, names[key], round(total), first_with[total]) for total, key in totals],
        revealed=[],
        podium_since=None,
        recent=[],
        records=[],
    )
