"""The adapters for verl: `compute_score`, and `VerlSampler` with `VerlManager`."""
