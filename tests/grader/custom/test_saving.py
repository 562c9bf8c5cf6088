import pickle
from dataclasses import replace

import pytest

from grader.custom import running
from grader.metrics import metrics_of
from grader.outcomes import InputError
from grader.pipelines import load_dataset
from grader.pipelines.trial import score_trial
from grader.publishing import prepare
from grader.sandbox import Limits, Sandbox
from grader.tasks import check_rules
from tests.grader.building import LABELS, files, scored
from tests.grader.custom.building import ACCURACY, metric, rules

SOUND = rules(metric(ACCURACY), "accuracy")


def refusal(source):
    with pytest.raises(InputError) as raised:
        prepare(*files(LABELS), rules(source))
    return str(raised.value)


def test_a_sound_metric_is_published_and_ranks():
    publication = prepare(*files(LABELS), SOUND)
    assert [m.title for m in metrics_of(SOUND)] == ["Gain", "Accuracy"]
    assert scored(publication.loaded, publication.sample).public == {"custom": 0.5, "accuracy": 0.5}


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("def score(:", '"metric.py", line 1\n    def score(:'),
        ("def metric(a, b, c): return 1", "no function called score"),
        ("def score(y_true, y_pred): return 1", "too many positional arguments"),
        ("def score(a, b, c, beta): return 1", "'beta'. Take these three"),
        ("import not_installed", "No module named 'not_installed'"),
        (metric("pass"), "returned None"),
        (metric("return '0.5'"), "type str"),
        (metric("return True"), "type bool"),
        (metric("return solution.mean()"), "type Series"),
        (metric("return float('nan')"), "NaN or infinity on the public rows"),
        (metric("return 1 / int(solution.id.max() < 6)"), "failed on the private rows"),
        (metric("return 1 / int(len(solution) == 6)"), "made up from the published data"),
        (metric("raise ParticipantVisibleError('No.')"), "ParticipantVisibleError: No."),
        (metric("while True: print('x' * 1000)"), "printed or saved too much"),
        (metric("return bytearray(10**10)"), "memory limit"),
    ],
    ids=lambda value: value[-25:],
)
def test_a_broken_metric_is_refused_with_the_cause(source, cause):
    assert cause in refusal(source)


def test_a_traceback_shows_only_the_metrics_own_lines():
    message = refusal(metric("return solution['Target'].mean()"))
    assert [line for line in message.split("\n") if "File" in line] == [
        '  File "metric.py", line 5, in score'
    ]
    assert message.endswith("KeyError: 'Target'")


def test_a_slow_metric_is_refused(monkeypatch):
    monkeypatch.setattr(running, "LIMITS", Limits(seconds=0.3))
    assert "time limit of 0.3 s" in refusal(metric("while True: pass"))


def test_no_metric_is_published_without_a_sandbox(monkeypatch):
    monkeypatch.setattr(Sandbox, "problem", lambda _: "This is not Linux.")
    assert "not available. This is not Linux." in refusal(metric(ACCURACY))


@pytest.mark.parametrize(
    ("faulty", "cause"),
    [
        (replace(SOUND, custom=None), "has no code"),
        (rules(" "), "has no code"),
        (replace(SOUND, metrics=("accuracy", "custom")), "the one that ranks"),
        (replace(SOUND, metrics=("custom", "custom")), "listed twice"),
        (replace(SOUND, metrics=("custom", "roc_auc")), "one file cannot serve both"),
        (replace(SOUND, custom=replace(SOUND.custom, title="")), "has no title"),
        (rules("pass", takes="number"), 'must take "label" or "probability"'),
    ],
)
def test_unsound_rules_are_refused(faulty, cause):
    with pytest.raises(InputError, match=cause):
        check_rules(faulty)


def test_a_pipelines_training_score_leaves_the_custom_metric_out():
    publication = prepare(*files(LABELS), SOUND)
    dataset = load_dataset(publication.loaded, publication.train, publication.test)
    scores, _ = score_trial(dataset, dataset.trial_truth.values)
    assert scores == {"custom": None, "accuracy": 1}


def test_the_rules_for_students_hold_no_source():
    assert b"def score" in pickle.dumps(SOUND)
    assert b"def score" not in pickle.dumps(SOUND.for_students())
