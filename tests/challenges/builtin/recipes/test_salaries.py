from sklearn.feature_selection import SelectFromModel
from sklearn.linear_model import LassoCV, Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from challenges.builtin.recipes.salaries import DEPARTMENTS, OFFICES, PREPARATION, tidy

USEFUL = ["department", "office", "degree", "years_experience"]


def tidy_ridge(*selection):
    return make_pipeline(FunctionTransformer(tidy), PREPARATION, *selection, Ridge())


def test_the_columns_with_gaps_are_those_that_the_page_names(installs):
    for install in installs("salaries"):
        rows = install.blueprint.description.splitlines()
        named = {row.split("`")[1] for row in rows if "has gaps" in row}
        for table in (install.train, install.test):
            assert set(table.columns[table.isna().any()]) == named


def test_the_hinted_tidying_leaves_one_spelling_of_each_name(installs):
    staff = installs("salaries")[0].test
    for column, names in (("department", DEPARTMENTS), ("office", OFFICES)):
        assert staff[column].nunique() > 5 * len(names)
        assert tidy(staff)[column].nunique() == len(names)


def test_both_hinted_ways_of_dropping_useless_columns_beat_the_top_rung(installs):
    for install in installs("salaries"):
        by_hand = install.fit(tidy_ridge(), *USEFUL)
        by_lasso = install.fit(tidy_ridge(SelectFromModel(LassoCV())))
        for file in (by_hand, by_lasso):
            assert install.gains(file, over=install.rungs[-1]).min() > 0
