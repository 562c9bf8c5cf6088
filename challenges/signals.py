"""What the apps above this one must hear of, within the transaction in which it happens."""

from django.dispatch import Signal

built = Signal()
"""A `build` is done."""

regrouped = Signal()
"""Someone has joined or left a team of `challenge`, and of the others in its series."""

leaving = Signal()
"""A `user` is about to leave a `team`. A receiver may refuse."""

erasing = Signal()
"""A `user` is about to be deleted, and `team` carries on without them."""
