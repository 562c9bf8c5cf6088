"""Courses: a roster, assignments with points, and the marks that follow from what is handed in."""
