"""Fuzzy clustering of relational data: RFSC, three forms of FCMdd, ARCA, and the VAT pictures."""
