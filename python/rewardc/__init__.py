"""The Python runtime of a recipe. The linker copies the parts that it uses into one file."""
