"""What runs in the fork server and its children. Linux only."""
