"""Recommenders, and measuring how well they predict hidden pages."""
