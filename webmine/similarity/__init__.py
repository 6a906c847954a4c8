"""How alike two pages are, and two sessions."""
