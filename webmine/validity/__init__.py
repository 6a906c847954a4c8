"""Validity indices, in one module for each thing they need: memberships, prototypes, pairs, coordinates."""
