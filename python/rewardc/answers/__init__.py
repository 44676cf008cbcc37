"""The math grader: the twin of `src/runtime/math`, file for file, with the same results."""
