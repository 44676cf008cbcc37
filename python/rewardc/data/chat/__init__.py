"""Turns chat messages of any provider into episodes, as `src/runtime/chat` does."""
