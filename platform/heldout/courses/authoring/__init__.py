"""Making and changing courses and their assignments. Admin and the command call these."""
