"""The websearch command line."""
