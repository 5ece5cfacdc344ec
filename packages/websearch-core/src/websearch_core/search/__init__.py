"""One search, from the request to the final list."""
