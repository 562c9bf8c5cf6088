"""A room of people, a set of challenges and a join code."""
