"""Who is in a course: the roster, joining, sections and staff."""
