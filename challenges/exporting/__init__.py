"""A challenge's results and files, as downloads."""
