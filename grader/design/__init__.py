"""From one table to a sound challenge."""
