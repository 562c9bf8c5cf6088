"""The room's view. It is the same whoever is signed in, and holds only what students may see."""
