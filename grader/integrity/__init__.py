"""Signs that a submission deserves an instructor's second look. None of them is proof."""
