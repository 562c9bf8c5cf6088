"""From a challenge's submissions to its flags, in bounded time and memory."""

import re
from collections.abc import Callable, Sequence

from threadpoolctl import threadpool_limits

from grader.integrity.copies import Copies
from grader.integrity.findings import Explained, File, Findings, Flag
from grader.integrity.likeness import Likeness
from grader.integrity.scores import public_gaps, too_good
from grader.integrity.sheet import Sheet
from grader.late_imports import LATE_IMPORT
from grader.metrics.metric import Array
from grader.pipelines import Dataset
from grader.solution import Solution

MOST_FILES = 4_000
MOST_ROWS_READ = 500_000_000
COMPARED_ROWS = 5_000
# Room for an import and a model with a few settings.
_PLAIN_WORDS = 12
_COMMENT, _WORD = re.compile(r"#.*"), re.compile(r"\w+")


def inspect(
    solution: Solution,
    files: Sequence[File],
    load: Callable[[int], Array],
    load_dataset: Callable[[], Dataset],
    is_plain: Callable[[int], bool] = lambda submission: False,
) -> Findings:
    """`load` gives a submission's predictions, and `is_plain` tells a short pipeline."""
    chosen = _within_limits(solution, files)
    left_out = len({file.team for file in files} - {file.team for file in chosen})
    sheet = Sheet.read(solution, chosen, load)
    found: list[Flag | Explained] = []
    if sheet.standing:
        with LATE_IMPORT:
            from grader.integrity.simple_models import SimpleModels

        compared = sheet.head(COMPARED_ROWS)
        models = SimpleModels(compared.rows, load_dataset)
        with threadpool_limits(1):  # the other cores are for scores
            found += Copies(Likeness(compared), models, is_plain).find()
            found += too_good(sheet, models)
            found += public_gaps(sheet)
    return Findings(
        tuple(each for each in found if isinstance(each, Flag)),
        tuple(each for each in found if isinstance(each, Explained)),
        files=sum(not file.baseline for file in chosen),
        rows=len(sheet.rows),
        teams_left_out=left_out,
    )


def adds_little(source: str, starter: str) -> bool:
    """Whether two teams could well have written this pipeline apart."""

    def words(code: str) -> set[str]:
        return set(_WORD.findall(_COMMENT.sub("", code)))

    return len(words(source) - words(starter)) <= _PLAIN_WORDS


def _within_limits(solution: Solution, files: Sequence[File]) -> list[File]:
    """The baselines, then what stands on the boards, then the rest, each from the best down."""
    sign = -1 if solution.metrics[0].higher_is_better else 1
    order = sorted(files, key=lambda f: (not f.baseline, not f.stands, sign * f.public))
    return order[: min(MOST_FILES, MOST_ROWS_READ // len(solution.published.ids))]
