"""Copying a whole site into one file, bringing it back, and upgrading its database safely."""
