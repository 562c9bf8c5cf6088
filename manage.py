#!/usr/bin/env python
"""Django's management commands. `heldout manage` is the same for an installed copy."""

from heldout.cli.manage import manage

if __name__ == "__main__":
    manage()
