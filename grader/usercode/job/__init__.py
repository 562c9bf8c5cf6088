"""What runs inside the sandbox, beside a user's code of any kind."""
