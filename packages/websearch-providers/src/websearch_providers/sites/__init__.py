"""Readers for sites whose own API gives more than their HTML."""
