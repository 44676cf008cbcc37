"""The adapter for verifiers: `rubric()`."""
