"""How much of each score is luck: intervals, ties with the leader, and real gains."""
