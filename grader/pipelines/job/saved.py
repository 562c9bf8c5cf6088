"""Load a saved estimator, and make an unfitted copy of it."""

import re
import warnings
import zipfile
import zlib
from contextlib import suppress
from io import BytesIO

import joblib
import pandas as pd
import sklearn
import skops.io
from sklearn.base import clone

from grader.outcomes import InputError
from grader.pipelines.files import SKOPS
from grader.tasks.learners.learner import Model
from grader.usercode.job.faults import summary
from grader.usercode.job.sources import new_module
from grader.wording import count, listing

_SEND_SOURCE = "Send the source instead: a .py file with build_model()."
_VERSION = re.compile(rb"_sklearn_version.{0,600}?(\d+\.\d+(?:\.\d+)?)", re.DOTALL)
_OWN_CODE = re.compile(
    r"attribute '(\w+)' on <module '__main__'|'__main__' has no attribute '(\w+)'"
)
_ZLIB_OR_GZIP = zlib.MAX_WBITS | 32


def load_saved(file: bytes, filename: str, features: pd.DataFrame, notes: list[str]) -> Model:
    # Where a pickle looks for the classes of the script that saved it.
    new_module("__main__")
    try:
        # They warn of fitted values from another version, and those are thrown away.
        with warnings.catch_warnings(action="ignore"):
            saved = _load(file, filename)
        if not hasattr(saved, "get_params"):
            raise InputError(
                f"The file holds a {type(saved).__name__}, not a scikit-learn estimator. Save "
                "the model alone, with its preprocessing in one Pipeline."
            )
        unfitted = clone(saved)
    except InputError, MemoryError:
        raise
    except Exception as error:
        raise InputError(_why_unloadable(error, file)) from None
    _check_columns(saved, features)
    notes.append("The saved model gave its steps and settings, and was fitted afresh.")
    if versions := _differing_versions(file):
        notes.append(versions)
    return unfitted


def _load(file: bytes, filename: str) -> Model:
    if filename.lower().endswith(SKOPS):
        # The sandbox is the guard here, as it is for a pickle.
        return skops.io.loads(file, trusted=skops.io.get_untrusted_types(data=file))
    return joblib.load(BytesIO(file))


def _why_unloadable(error: Exception, file: bytes) -> str:
    if own := _OWN_CODE.search(str(error)):
        return (
            f"The saved model uses your own {own[1] or own[2]}, and such a file holds only its "
            f"name, not its code. {_SEND_SOURCE}"
        )
    reasons = [
        f"The saved model could not be loaded ({summary(error)}).",
        _differing_versions(file),
    ]
    if isinstance(error, ModuleNotFoundError) and not str(error.name).startswith("sklearn"):
        reasons.append(f"It needs {error.name}, which is not installed here.")
    return " ".join(filter(None, [*reasons, _SEND_SOURCE]))


def _differing_versions(file: bytes) -> str:
    """Read from the bytes, since loading may fail before any estimator tells its version."""
    with suppress(zlib.error):
        file = zlib.decompress(file, _ZLIB_OR_GZIP)
    with suppress(zipfile.BadZipFile, KeyError):
        file = zipfile.ZipFile(BytesIO(file)).read("schema.json")
    found = _VERSION.search(file)
    if not found or sklearn.__version__.startswith(version := found[1].decode()):
        return ""
    return f"It was saved with scikit-learn {version}, and this site has {sklearn.__version__}."


def _check_columns(saved: Model, features: pd.DataFrame) -> None:
    names = [*getattr(saved, "feature_names_in_", ())]
    width = getattr(saved, "n_features_in_", features.shape[1])
    if set(names) == set(features.columns) if names else width == features.shape[1]:
        return
    raise InputError(
        f"The saved model was fitted on {listing(names) or count(width, 'column')}, and here it "
        f"would get {listing(features.columns)}. Preprocessing belongs inside the pipeline: "
        "select, encode and add columns in its steps, and fit it on the columns as they come."
    )
