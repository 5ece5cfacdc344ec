"""The search providers and page readers of websearch."""
