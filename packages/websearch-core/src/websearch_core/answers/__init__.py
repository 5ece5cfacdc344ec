"""Cited answers: what every answering provider shares."""
