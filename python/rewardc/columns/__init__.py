"""Flat columns of numbers in NumPy or torch, and how they divide into the levels of a batch."""
