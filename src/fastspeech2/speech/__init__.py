"""`Voice`, and the session that reads, plans and renders a text."""
