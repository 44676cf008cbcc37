"""The adapter for OpenRLHF: `reward_func` and `openrlhf()`."""
