"""The flags that a challenge's instructors see, and nobody else."""
