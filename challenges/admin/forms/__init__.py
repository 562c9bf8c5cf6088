"""The forms of admin's own pages."""
