"""Which classes were taken for which."""

from dataclasses import dataclass

import numpy as np

from grader.metrics.metric import Array

FEWEST_PUBLIC_ROWS = 20
MOST_CLASSES_AFTER_REVEAL = 100
# A matrix of k classes can be made to give away k - 1 chosen rows per attempt.
_PUBLIC_ROWS_PER_CLASS = 100
_FEWEST_CLASSES, _MOST_CLASSES = 3, 10


@dataclass(frozen=True, eq=False)
class TrainingClasses:
    names: tuple[str, ...]
    sizes: Array
    positive: int | None

    def predicted(self, predictions: Array) -> Array:
        """A class for each row, from labels, probabilities or scores."""
        if predictions.dtype.kind != "f":
            return predictions
        if predictions.ndim == 2:
            return np.asarray(predictions.argmax(axis=1))
        positive, threshold = 1 if self.positive is None else self.positive, 0.5
        if predictions.min() < 0 or predictions.max() > 1:
            # Raw scores have no natural threshold, so the classes get their training shares.
            share = self.sizes[positive:][:1].sum() / self.sizes.sum()
            threshold = float(np.quantile(predictions, 1 - share, method="lower"))
        return np.where(predictions > threshold, positive, 1 - positive)

    def lumped(self, most: int) -> tuple[tuple[str, ...], Array]:
        """The names of the commonest and then of the rest, and each code's place among those.

        The last code stands for every label that the training rows lack: `take` clips to it.
        """
        room = len(self.names) if len(self.names) <= most else most - 1
        named = np.sort(np.argsort(-self.sizes, kind="stable")[:room])
        places = np.full(len(self.names) + 1, room, dtype=np.int32)
        places[named] = np.arange(room)
        rest = f"{len(self.names) - room:,} others" if room < len(self.names) else "others"
        return (*(self.names[code] for code in named), rest), places


@dataclass(frozen=True, eq=False)
class Confusion:
    classes: tuple[str, ...]
    counts: Array
    """A row for each true class, and a column for each predicted one."""
    last_is_rest: bool
    """Whether the last class is several, so that its own cell holds mistakes too."""

    @property
    def named(self) -> int:
        return len(self.classes) - self.last_is_rest

    @property
    def precision(self) -> list[float | None]:
        return self._shares(self.counts.sum(axis=0))

    @property
    def recall(self) -> list[float | None]:
        return self._shares(self.counts.sum(axis=1))

    def _shares(self, totals: Array) -> list[float | None]:
        return [
            float(self.counts[place, place] / total) if total and place < self.named else None
            for place, total in enumerate(totals)
        ]


def classes_before_reveal(public_rows: int) -> int:
    """How many a matrix of the public rows may tell apart. With 0 there is no matrix."""
    if public_rows < FEWEST_PUBLIC_ROWS:
        return 0
    return min(_MOST_CLASSES, max(_FEWEST_CLASSES, public_rows // _PUBLIC_ROWS_PER_CLASS))


def count_confusion(
    classes: TrainingClasses, truth: Array, predicted: Array, most: int
) -> Confusion:
    names, places = classes.lumped(most)
    size = len(names)
    cells = places.take(truth, mode="clip") * size + places.take(predicted, mode="clip")
    counts = np.bincount(cells, minlength=size * size).reshape(size, size)
    if len(classes.names) > most or counts[-1].any() or counts[:, -1].any():
        return Confusion(names, counts, last_is_rest=True)
    return Confusion(names[:-1], counts[:-1, :-1], last_is_rest=False)
