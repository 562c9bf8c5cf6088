"""Finding the ids and the predictions in a student's table."""
