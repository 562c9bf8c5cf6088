"""Simple models for a new challenge, fitted on its training rows alone."""
