"""A roster's way in: `reading` its file, `planning` what it would change, and `importing` that."""
