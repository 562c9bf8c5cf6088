"""Cross-validation and the learning curve of a pipeline, from the training rows alone."""
