"""The instructor's pages about people, and those that let students in."""
