"""What a class can learn from its own results, once the private board is known."""
