"""The site: its settings, accounts, server and the `heldout` command."""
