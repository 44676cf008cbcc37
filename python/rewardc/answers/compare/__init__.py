"""Decides whether two values are equivalent."""
