"""Calls the user's grader functions for inputs that the rollouts lack."""
