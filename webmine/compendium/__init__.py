"""The book's machinery. Chapters import `show`, `plots`, `claims`, `experiments` and `published`; the rest builds."""
