"""Evaluates a recipe's graph on episodes or on padded tensors."""
