"""Reading a page: guard, download, extract, then a window or the passages for a query."""
