"""A course as its students see it."""
