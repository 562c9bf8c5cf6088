"""Scoring as a plain library: tables in, scores out, and no Django."""
