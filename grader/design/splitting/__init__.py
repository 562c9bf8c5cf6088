"""Which rows are for training, which are public and which private."""
