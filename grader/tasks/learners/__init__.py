"""How each task fits a student's model and asks it for predictions."""
