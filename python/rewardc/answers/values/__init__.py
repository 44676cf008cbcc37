"""Reads token trees as values, such as quantities, lists and equations."""
