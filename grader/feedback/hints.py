"""The classic mistakes. Each hint is a function of `Clues`, which holds no row's true value."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from grader.feedback.confusion import Confusion, TrainingClasses
from grader.matching.order import Excerpt
from grader.metrics import METRICS
from grader.metrics.metric import Array
from grader.outcomes import Scores
from grader.wording import quote

# In standard errors. Chance gets that far about once in 30,000 tries.
_BEYOND_CHANCE = 4
# Of the share that the other classes have in training.
_HARDLY_ANY = 0.05
_CLEARLY_WORSE = 1.02
_NO_STRUCTURE = 0.05
# With fewer, even a good model may seem to follow no column.
_FEWEST_ROWS, _FEWEST_VARYING = 50, 10
_BANDS = 8

_OUT_OF_ORDER = (
    "Your rows are probably out of order: the predictions follow none of the columns, and score "
    "no better than guessing. Unless you meant to guess, take the ids and the predictions from "
    "the same table, with no sorting, shuffling or merging in between."
)


@dataclass(frozen=True, eq=False)
class Clues:
    """What the submitter knows already, or gets by sending sample_submission.csv."""

    predictions: Array
    classes: TrainingClasses
    excerpt: Excerpt | None
    scores: Scores
    """The public ones, rounded as they are shown."""
    constant_scores: Callable[[], Scores]
    """The same for the training rows' mean, or their shares of the classes."""
    confusion: Confusion | None


Hint = Callable[[Clues], str | None]


def one_class(clues: Clues) -> str | None:
    sizes, predictions = clues.classes.sizes, clues.predictions
    if len(sizes) < 2:
        return None
    if predictions.dtype.kind == "f":
        # On a rare class, good probabilities may all stay below a half.
        if (predictions != predictions[0]).any():
            return None
        return (
            "Every row has the same probabilities, so they tell no row from another. Fit a model "
            "on the columns, and send what predict_proba gives."
        )
    counts = np.bincount(predictions)
    if (usual := int(counts.argmax())) >= len(sizes):
        return None
    share = sizes[usual] / sizes.sum()
    if 1 - counts[usual] / len(predictions) > _HARDLY_ANY * (1 - share):
        return None
    rows = "every row" if counts[usual] == len(predictions) else "nearly every row"
    said = f"You predict {quote(clues.classes.names[usual])} for {rows}"
    if sizes[usual] < sizes.max():
        return f"{said}. Check that the test rows are prepared just as the training rows were."
    return (
        f"{said}. It is the majority class, with {share:.0%} of the training rows, so that takes "
        'no learning. Try class_weight="balanced", a more flexible model or scaled columns.'
    )


def swapped_labels(clues: Clues) -> str | None:
    swap = clues.confusion and _better_naming(clues.confusion)
    if clues.predictions.dtype.kind == "f" and clues.predictions.ndim == 1:
        if not swap and _ranking_skill(clues) > -_BEYOND_CHANCE:
            return None
        positive = quote(clues.classes.names[clues.classes.positive or 0])
        return (
            f"Your probabilities look inverted: rows of {positive} tend to get the lower ones. "
            f"Send the column of predict_proba that belongs to {positive}: model.classes_ "
            "gives their order."
        )
    if not swap:
        return None
    said, meant = map(quote, swap)
    return (
        f"Your labels look {'inverted' if len(clues.classes.names) == 2 else 'swapped'}: you "
        f"tend to predict {said} for rows of {meant}. Check how you turn the model's output back "
        "into classes: model.classes_ gives their order."
    )


def classes_out_of_order(clues: Clues) -> str | None:
    if not clues.confusion or max(_skill(clues.confusion), _ranking_skill(clues)) > _BEYOND_CHANCE:
        return None
    values = clues.predictions
    if values.dtype.kind == "f":
        if (ratio := _loss_against_constant(clues, "log_loss")) is not None and ratio < 1:
            return None
        values = values if values.ndim == 1 else values[:, clues.classes.sizes.argmax()]
    return _OUT_OF_ORDER if _follows_no_column(values, clues.excerpt) else None


def numbers_out_of_order(clues: Clues) -> str | None:
    if (_loss_against_constant(clues) or 0) < 1:
        return None
    return _OUT_OF_ORDER if _follows_no_column(clues.predictions, clues.excerpt) else None


def forecast_out_of_order(clues: Clues) -> str | None:
    """Time is a column too, also where the table has none for it."""
    if (_loss_against_constant(clues) or 0) < 1:
        return None
    start = clues.predictions[:1_000]
    jumps = _follows_no_order(start, np.arange(len(start))[np.newaxis])
    unrelated = not clues.excerpt or _follows_no_column(clues.predictions, clues.excerpt)
    return _OUT_OF_ORDER if jumps and unrelated else None


def clusters_out_of_order(clues: Clues) -> str | None:
    scores = [clues.scores.get("ari"), clues.scores.get("silhouette")]
    if max((score for score in scores if score is not None), default=1) > _NO_STRUCTURE:
        return None
    return _OUT_OF_ORDER if _follows_no_column(clues.predictions, clues.excerpt) else None


def worse_than_the_mean(clues: Clues) -> str | None:
    if (_loss_against_constant(clues) or 0) <= _CLEARLY_WORSE:
        return None
    return (
        "This scores worse than predicting the training rows' mean for every row. Check that you "
        "undid any scaling or logarithm of the target, and prepared the test rows as you did the "
        "training rows. If you did, the model may overfit: try a simpler one."
    )


def _loss_against_constant(clues: Clues, only: str = "") -> float | None:
    """By the first metric that has a value. The loss of R² is what it lacks to 1."""
    for name, score in clues.scores.items():
        if score is None or name not in METRICS or only not in ("", name):
            continue
        if (constant := clues.constant_scores()[name]) is not None:
            if METRICS[name].higher_is_better:
                score, constant = 1 - score, 1 - constant
            return score / constant if constant > 0 else None
    return None


def _skill(confusion: Confusion) -> float:
    """By how many standard errors the hits exceed those of shuffled predictions."""
    rows = confusion.counts.sum()
    true, said = confusion.counts.sum(axis=1) / rows, confusion.counts.sum(axis=0) / rows
    chance = true @ said
    variance = (chance + chance**2 - (true * said) @ (true + said)) / rows
    return float((confusion.counts.trace() / rows - chance) / np.sqrt(max(variance, 1e-12)))


def _ranking_skill(clues: Clues) -> float:
    """The same for the ROC AUC of the two largest classes, where it is among the scores."""
    if (area := clues.scores.get("roc_auc")) is None or not clues.confusion:
        return 0
    sizes = np.sort(clues.confusion.counts.sum(axis=1))[-2:].clip(1)
    return float((area - 0.5) / np.sqrt((sizes.sum() + 1) / (12 * sizes.prod())))


def _better_naming(confusion: Confusion) -> tuple[str, str] | None:
    """A predicted class and the one it points to, if exchanging classes would clearly pay."""
    present = np.flatnonzero(confusion.counts.sum(axis=1)[: confusion.named])
    if len(present) < 2:
        return None
    sizes = confusion.counts.sum(axis=1)[present]
    found = confusion.counts[np.ix_(present, present)] / sizes[:, np.newaxis]
    said, meant = np.arange(len(present)), found.argmax(axis=0)
    if len(set(meant)) < len(meant) or (meant == said).all():
        return None
    gains = found[meant, said] - found[meant, meant]
    shares = confusion.counts.sum(axis=0)[present] / confusion.counts.sum()
    variances = (shares + shares[meant] - (shares - shares[meant]) ** 2) / sizes[meant]
    if gains.sum() <= _BEYOND_CHANCE * np.sqrt(variances[meant != said].sum()):
        return None
    worst = np.where(meant != said, gains, -np.inf).argmax()
    return confusion.classes[present[worst]], confusion.classes[present[meant[worst]]]


def _follows_no_column(values: Array, excerpt: Excerpt | None) -> bool:
    """Whatever a model predicts, it gives rows that are alike similar answers."""
    return excerpt is not None and _follows_no_order(values[excerpt.rows], excerpt.orders)


def _follows_no_order(values: Array, orders: Array) -> bool:
    """Whether, in each order of the rows, neither neighbours nor broad bands are alike."""
    _, ranks, counts = np.unique(values, return_inverse=True, return_counts=True)
    rows = len(values)
    if rows < _FEWEST_ROWS or rows - counts.max() < _FEWEST_VARYING:
        return False
    ordered = ((ranks - ranks.mean()) / ranks.std())[orders]
    neighbours = np.abs((ordered[:, 1:] * ordered[:, :-1]).sum(axis=1)) / np.sqrt(rows)
    width, free = rows // _BANDS, _BANDS - 1
    sums = ordered[:, : width * _BANDS].reshape(-1, _BANDS, width).sum(axis=2)
    # Chi-squared, whose cube root is close to normal.
    roots, variance = np.cbrt((sums**2).sum(axis=1) / width / free), 2 / (9 * free)
    bands = (roots - 1 + variance) / np.sqrt(variance)
    return bool(max(neighbours.max(), bands.max()) < _BEYOND_CHANCE)
