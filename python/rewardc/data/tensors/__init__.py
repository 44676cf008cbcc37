"""Reads the padded tensors that `score_tensors` takes."""
