"""Where instructors set up courses and assignments. Importing a module registers its pages."""

from heldout.courses.admin import assignment, course, part

__all__ = ["assignment", "course", "part"]
