"""A course as those who mark it see it."""
