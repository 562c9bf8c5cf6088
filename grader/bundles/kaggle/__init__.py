"""A Kaggle competition's files, taken as they are."""
