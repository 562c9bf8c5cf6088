"""What a submitter may learn beyond a score: a confusion matrix, hints, and what plots show."""
