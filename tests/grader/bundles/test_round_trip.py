import subprocess
import sys
from dataclasses import fields, replace
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from grader.blueprint import Baseline, Blueprint
from grader.bundles import Bundle, from_files, pack, to_files, unpack
from grader.outcomes import InputError
from grader.rules import CustomMetric, Rules
from grader.structure import SplitKind, Structure
from tests.grader.building import LABELS, files

SOURCE = "def score(solution, submission, row_id_column_name):\n    return 1.0\n"
RULES = Rules(
    "classification", ("custom", "f1"), "1", 7, 5, 3, CustomMetric("Cost", SOURCE, False, "label")
)
BUNDLE = Bundle(
    Blueprint(
        "cafe",
        'The "Café"',
        "Who comes back?",
        "# Café\n\n$\\sum_i x_i$\n",
        RULES,
        *files(LABELS),
        baselines=(
            Baseline("Always no", 'Try `C:\\trees` and """quotes""".\n\nThen more.', b"id,y\n"),
            Baseline("Always/no", "", b"id,y\n0,1\n"),
            Baseline("最好", "Go on.", b""),
        ),
        starter="def build_model(): ...\n",
        structure=Structure(SplitKind.GROUP, "table", b"file,group\ntrain,0\n"),
    ),
    {
        "daily_limit": 5,
        "pipelines": True,
        "reveal": "by hand",
        "closes_at": datetime(2030, 5, 1, 17, tzinfo=ZoneInfo("Europe/Berlin")),
    },
    {"map.png": b"\x89PNG\r\n", "Glossar ä.txt": b"a\r\n"},
)
TABLES = dict(zip(("train.csv", "test.csv", "solution.csv"), files(LABELS), strict=True))
SHORTEST = 'format = 1\n[rules]\ntask = "classification"\n'


def written_by_hand(manifest=SHORTEST, more=None, **keywords):
    return from_files({"challenge.toml": manifest.encode(), **TABLES, **(more or {})}, **keywords)


def test_the_example_leaves_no_field_at_its_default():
    for value in (BUNDLE.blueprint, RULES):
        assert all(getattr(value, field.name) != field.default for field in fields(value))


@pytest.mark.parametrize("compress", [True, False])
def test_everything_comes_back(compress):
    assert from_files(unpack(pack(to_files(BUNDLE), compress))) == BUNDLE


def test_an_export_of_an_import_changes_no_byte():
    exported = to_files(BUNDLE)
    shuffled = replace(BUNDLE, settings=dict(reversed(BUNDLE.settings.items())))
    assert pack(to_files(from_files(exported))) == pack(exported) == pack(to_files(shuffled))


def test_the_files_have_plain_names():
    assert sorted(to_files(BUNDLE)) == [
        "baselines/1-always-no.csv",
        "baselines/2-always-no.csv",
        "baselines/3-baseline.csv",
        "challenge.toml",
        "description.md",
        "files/Glossar ä.txt",
        "files/map.png",
        "metric.py",
        "solution.csv",
        "split.csv",
        "starter.py",
        "test.csv",
        "train.csv",
    ]


@pytest.mark.parametrize("name", [".env", "maps/north.png", "../a", "a\\b"])
def test_an_attachment_that_would_not_come_back_is_refused(name):
    with pytest.raises(InputError, match=r"Rename it|no safe name"):
        to_files(replace(BUNDLE, attachments={name: b""}))


def test_a_setting_of_none_comes_back_as_false():
    exported = to_files(replace(BUNDLE, settings={"daily_limit": None}))
    assert from_files(exported).settings["daily_limit"] is False


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_text_saved_on_windows_reads_the_same(encoding):
    bundle = replace(BUNDLE, blueprint=replace(BUNDLE.blueprint, baselines=()))
    exported = to_files(bundle)
    for name in ("challenge.toml", "description.md", "metric.py", "starter.py"):
        exported[name] = exported[name].decode().replace("\n", "\r\n").encode(encoding)
    assert from_files(exported) == bundle


def test_a_task_is_all_that_a_manifest_needs():
    blueprint = written_by_hand(fallback_name="Week 3 – Café").blueprint
    assert (blueprint.slug, blueprint.title) == ("week-3-cafe", "Week 3 cafe")
    assert blueprint.rules.metrics[0] == "f1_macro"


def test_keywords_override_the_manifest():
    blueprint = from_files(to_files(BUNDLE), slug="next", title="Next", metric="recall").blueprint
    assert (blueprint.slug, blueprint.title) == ("next", "Next")
    assert blueprint.rules == replace(RULES, metrics=("recall", "f1"), custom=None)


def test_another_task_brings_its_own_metrics():
    rules = from_files(to_files(BUNDLE), task="regression").blueprint.rules
    assert (rules.task, rules.metrics, rules.custom) == ("regression", ("rmse", "mae", "r2"), None)


def test_only_what_lies_in_files_is_attached():
    stray = {"files/a.txt": b"a", "files/old/b.txt": b"b", "answers.txt": b"c", "metric.py": b""}
    bundle = written_by_hand(more=stray)
    assert bundle.attachments == {"a.txt": b"a"}
    assert '"answers.txt", "files/old/b.txt", "metric.py"' in bundle.notes[0]


@pytest.mark.parametrize(
    ("manifest", "cause"),
    [
        ("format = 2\nnew = 1", "has format = 2"),
        ('[rules]\ntask = "regression"', "Begin it with format = 1"),
        ("format = 1\ntitle = Hello", "line 2"),
        ("format = 1\nx = " + "[" * 5000, "no valid TOML"),
        ("format = 1", '"rules" is missing'),
        ("format = 1\nrules = 3", '"rules" must be a table'),
        ('titel = "A"\n' + SHORTEST, 'no key "titel"'),
        ('format = 1\n[rules]\ntaks = "regression"', 'no key "rules.taks". Remove it, or use'),
        (SHORTEST + 'season = "7"', '"rules.season" has a wrong value'),
        (SHORTEST + 'metrics = ["auc"]', 'no metric "auc"'),
        (SHORTEST + 'metrics = ["custom"]', "has no code"),
        (SHORTEST.replace("classification", "sorting"), 'no task "sorting"'),
        (SHORTEST + "[settings]\ncloses_at = 2030-05-01T17:00:00", "with its offset"),
        (SHORTEST + "[settings]\nteams = [1]", '"settings.teams" has a wrong value'),
        (SHORTEST + '[[baselines]]\nname = "A"\nfile = "a.csv"', '"baselines/a.csv", which is'),
        (SHORTEST + '[[baselines]]\nname = "A"\nfile = "../solution.csv"', "no safe name"),
        (SHORTEST + '[[baselines]]\nname = "A"\nfiel = "a.csv"', 'no key "baselines.fiel"'),
        ('files = ["map.png"]\n' + SHORTEST, '"files/map.png", which is missing'),
        (
            SHORTEST + '[custom_metric]\ntitle = "A"\nhigher_is_better = true\ntakes = "label"',
            '"metric.py", which is missing',
        ),
    ],
    ids=lambda value: value[-30:],
)
def test_a_faulty_manifest_is_refused_with_the_cause(manifest, cause):
    with pytest.raises(InputError) as refusal:
        written_by_hand(manifest)
    assert cause in str(refusal.value)


def test_importing_the_package_is_light():
    code = "import sys, grader.bundles; print({'numpy', 'pyarrow', 'pandas'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
