"""Arithmetic on big integers."""
