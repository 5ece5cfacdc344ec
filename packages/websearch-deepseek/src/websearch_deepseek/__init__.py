"""Cited answers from DeepSeek for websearch, with the citations compared with the pages."""
