"""What to do about the errors that students meet most."""

import re
import traceback

import pandas as pd

from grader.wording import listing

_NO_DATA = (
    "The site fits your model on the training rows itself, so build it without loading data: "
    "write out the names of columns, or use make_column_selector. In a .py file, keep your own "
    'experiments under if __name__ == "__main__".'
)
_COLUMNS = "The model is given these columns, without the id and the target: {columns}."

# For an error of this type that passed through one of these packages.
_BY_ORIGIN = (
    (
        OSError,
        {"socket", "urllib", "http", "ssl", "requests"},
        f"A submission cannot use the network. {_NO_DATA}",
    ),
    (
        OSError,
        {"subprocess", "multiprocessing"},
        "A submission runs as one process, and cannot start programs or install libraries. "
        "n_jobs=-1 is fine.",
    ),
    (KeyError, {"pandas"}, _COLUMNS),
)

_BY_TEXT = (
    (
        r"contains NaN|does not accept missing values",
        "The model cannot take gaps{gaps}. Put a SimpleImputer before it in the pipeline.",
    ),
    (
        r"could not convert string to float|with non-numeric data|dtypes (for data )?must be",
        "The model cannot take text{text}. Use a ColumnTransformer to encode such columns with "
        "OneHotEncoder, or to leave them out.",
    ),
    (
        r"Found unknown categories",
        'Some categories were not in the rows it was fitted on. Set handle_unknown="ignore" on '
        'a OneHotEncoder, or "use_encoded_value" on an OrdinalEncoder.',
    ),
    (
        r"only supported for (pandas )?data ?frames|'numpy.ndarray' object has no attribute",
        "This step was given an array, which has no column names. An earlier step may have "
        'dropped them: keep them with .set_output(transform="pandas").',
    ),
    (r"not a column of the dataframe|Some column names are not columns", _COLUMNS),
    (
        r"[Ss]parse data was passed|does not support sparse data",
        "This step cannot take a sparse matrix. Set sparse_output=False on the OneHotEncoder.",
    ),
    (
        r"^NotFittedError|has no attribute 'best_\w+_'",
        "Nothing is fitted before the site fits your model. Hand in the whole pipeline or "
        "search, unfitted, or write out the settings that you found.",
    ),
    (
        r"Invalid classes inferred",
        "This library takes only the classes 0, 1, 2 and so on. Wrap the model in a class of "
        "your own that uses a LabelEncoder in fit and predict.",
    ),
)


def hint_for(error: BaseException, features: pd.DataFrame) -> str:
    return (_by_origin(error) or _by_type(error) or _by_text(error)).format(
        gaps=_as_in(features.columns[features.isna().any()]),
        text=_as_in(features.select_dtypes(exclude=["number", "bool"]).columns),
        columns=listing(features.columns),
    )


def _by_origin(error: BaseException) -> str:
    frames = (frame for frame, _ in traceback.walk_tb(error.__traceback__))
    passed = {str(frame.f_globals.get("__name__")).partition(".")[0] for frame in frames}
    hints = (hint for kind, names, hint in _BY_ORIGIN if isinstance(error, kind) and names & passed)
    return next(hints, "")


def _by_type(error: BaseException) -> str:
    match error:
        case ModuleNotFoundError(name=str(name)) if name.isidentifier():
            return (
                f"{name} is not installed here. Use the libraries that the challenge's page lists, "
                "or ask your instructor to add it. Code of your own must all be in the one file."
            )
        case PermissionError(filename=str()):
            return (
                "A submission cannot open the site's files, or data sets that come with a "
                f"library. {_NO_DATA}"
            )
        case SyntaxError(text=str(line)) if line.lstrip().startswith(("!", "%")):
            return "Lines with ! or % work only in a notebook. Take them out, or send the .ipynb."
        case FileNotFoundError():
            return f"Files on your own disk are not here. {_NO_DATA}"
        case EOFError():
            return "Nobody is there to answer input(). Write the value into the file."
        case SystemExit():
            return "The file ended the program before the model was fitted. Take out exit()."
    return ""


def _by_text(error: BaseException) -> str:
    text = f"{type(error).__name__}: {error}"
    return next((hint for pattern, hint in _BY_TEXT if re.search(pattern, text)), "")


def _as_in(columns: pd.Index) -> str:
    return f", as in {listing(columns)}" if len(columns) else ""
