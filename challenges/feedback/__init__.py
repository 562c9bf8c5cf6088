"""The plots and hints of a scored submission."""
