"""The plain values that a case takes and gives: how they travel, compare and read."""
