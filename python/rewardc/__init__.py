"""What has to be Python. The compiler copies what a recipe uses of this into one file."""
