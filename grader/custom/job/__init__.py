"""What runs inside the sandbox, beside the instructor's code."""
