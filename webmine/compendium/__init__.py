"""The book's machinery. Chapters import show, plots, claims, design, experiments and published; the rest builds."""
