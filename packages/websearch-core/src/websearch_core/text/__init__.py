"""Text helpers shared by searching, reading and rendering."""
