"""What follows the reveal: the debrief, and the teams' pipelines."""
