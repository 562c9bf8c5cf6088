"""The real site plus a page and an API call that do nothing, as the limit to compare with."""
