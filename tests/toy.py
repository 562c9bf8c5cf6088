"""A challenge whose scores a test can choose: 30 public rows, then 30 private ones."""

from django.utils import timezone

from challenges import files
from challenges.authoring.creating import create_challenge
from challenges.authoring.revising import revise, start_rescoring
from challenges.models import Job
from challenges.tasks import run_next_job
from challenges.uncertainty.scheduling import LONGEST_WAIT, queue_resampling
from grader.blueprint import Baseline, Blueprint
from grader.rules import Rules

ROWS = 30
LABELS = [row % 2 for row in range(2 * ROWS)]
TRAIN = b"id,size,kind\n" + b"".join(b"%d,%d,%d\n" % (100 + i, 500 + i, i % 2) for i in range(20))
TEST = b"id,size\n" + b"".join(b"%d,%d\n" % (row, 7 * row) for row in range(2 * ROWS))
# On the toy, a size is even where the kind is 0.
PIPELINE = b"""
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.tree import DecisionTreeClassifier

def parity(rows):
    print("looking at", len(rows), "rows from", rows["size"].min())
    return rows % 2

def build_model():
    return make_pipeline(FunctionTransformer(parity), DecisionTreeClassifier())
"""


def solution(labels=LABELS):
    rows = (
        f"{i},{label},{'Public' if i < ROWS else 'Private'}\n" for i, label in enumerate(labels)
    )
    return ("id,kind,Usage\n" + "".join(rows)).encode()


def predictions(public=ROWS, private=ROWS):
    """A file that gets this many public and private rows right."""
    right = [row < public for row in range(ROWS)] + [row < private for row in range(ROWS)]
    rows = (f"{i},{label if right[i] else 1 - label}\n" for i, label in enumerate(LABELS))
    return ("id,kind\n" + "".join(rows)).encode()


def make_toy(slug="toy", metrics=("accuracy", "f1_macro"), truth=None, baseline=True, **settings):
    blueprint = Blueprint(
        slug=slug,
        title=f"The {slug}",
        summary="Odd or even.",
        description="Tell the two kinds apart.",
        rules=Rules("classification", metrics),
        train=TRAIN,
        test=TEST,
        solution=truth or solution(),
        baselines=(Baseline("Coin", "Look at `size`.", predictions(15, 15)),) if baseline else (),
    )
    return create_challenge(blueprint, **settings)


def change_rules(challenge, rules, solution=None):
    with files.storing("challenges") as store:
        start_rescoring(challenge, revise(challenge, rules, solution, store)[0], "tests")


def run_jobs():
    while any(map(run_next_job, Job.Queue.values)):
        pass


def resample():
    """As the sweeper would, without waiting for a rush to end."""
    queue_resampling()
    Job.objects.filter(kind=Job.Kind.RESAMPLE).update(created_at=timezone.now() - LONGEST_WAIT)
    run_jobs()
