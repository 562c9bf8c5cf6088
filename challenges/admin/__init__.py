"""The instructor's side of the site. Importing a module registers its pages."""

from challenges.admin import challenge, submission, team

__all__ = ["challenge", "submission", "team"]
