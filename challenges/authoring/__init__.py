"""What instructors do to a challenge: create, edit and reveal it."""
