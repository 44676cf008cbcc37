"""When two meanings are the same."""
