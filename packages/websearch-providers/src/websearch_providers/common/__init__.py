"""What several providers need: reading replies, dates, paging and fitting a query."""
