"""Grades as files. docs/gradebook.md says what each importer does with them."""
