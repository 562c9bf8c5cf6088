"""The instructor's side of the site. Importing a module registers its pages."""

from challenges.admin import build, challenge, change, submission, team

__all__ = ["build", "challenge", "change", "submission", "team"]
