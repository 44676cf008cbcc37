"""The Python twins of the built-ins in `src/builtins`, with a file for each family."""
