"""Marks are worked out from scores, dates and people's decisions each time, and never stored."""
