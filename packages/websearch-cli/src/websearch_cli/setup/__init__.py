"""Connecting an MCP client to this installation."""
