"""Who competes together, and under which name."""
