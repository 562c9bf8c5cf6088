"""An instructor's own metric, written as for Kaggle.

What runs in the sandbox is in `job/`. `scoring` decides who gets to see what came of it.
"""

from grader.custom.running import hide

__all__ = ["hide"]
