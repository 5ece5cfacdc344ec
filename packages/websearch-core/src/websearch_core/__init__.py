"""Web search, page reading and research for AI agents: the Python library."""
