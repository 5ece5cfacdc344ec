"""Typed results as the text that a model or a person reads."""
