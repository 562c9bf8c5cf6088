"""Columns that would give the hidden rows away."""
