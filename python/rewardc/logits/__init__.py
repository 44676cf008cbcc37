"""Reduces a token's logits to its summaries: entropy, `top1`, `top2` and `choices`."""
