"""The websearch MCP server."""
