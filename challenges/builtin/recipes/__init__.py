"""One module for each built-in challenge, which defines its `RECIPE`."""
