"""The competition: challenges, teams, submissions and their boards."""
