"""The math grader: the twin of `src/builtins/math`, file for file, with the same results."""
