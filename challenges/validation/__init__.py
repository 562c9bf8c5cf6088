"""Cross-validation and the learning curve of a pipeline, on request."""
