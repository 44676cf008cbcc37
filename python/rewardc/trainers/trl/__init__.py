"""The adapters for TRL: `trl()` and `trl_trainer()`."""
