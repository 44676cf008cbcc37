"""Reads and validates rollouts, and turns them into columns."""
