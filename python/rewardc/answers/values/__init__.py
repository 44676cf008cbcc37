"""From trees to what they mean."""
