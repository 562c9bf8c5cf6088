"""Small challenges that rank by a metric of their own."""

import textwrap

from grader.rules import CustomMetric, Rules
from grader.solution import load_solution
from tests.grader.building import IDS, files, lines

HEAD = """\
class ParticipantVisibleError(Exception):
    pass

def score(solution, submission, row_id_column_name):
"""
ACCURACY = "return (solution.target == submission.target).mean()"


def metric(body):
    return HEAD + textwrap.indent(textwrap.dedent(body).strip(), "    ")


def rules(source, *beside, takes="label", task="classification"):
    return Rules(task, ("custom", *beside), custom=CustomMetric("Gain", source, True, takes))


def challenge(truth, rules, **layout):
    train, test, solution = files(truth, **layout)
    return load_solution(solution, rules, train, test)


def upload(predictions):
    return lines("id,target", "{},{}", IDS, predictions)
