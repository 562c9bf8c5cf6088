"""Taking someone whose account is deleted out of the challenges."""
