"""What runs inside the sandbox, beside the student's code.

A job cannot read this project's files, so `steps` imports all of it before the first job starts.
"""
