"""What runs inside the sandbox, beside the student's code or the instructor's.

A job cannot read this project's files, so `PRELOAD` imports all of it before the first job starts.
"""
