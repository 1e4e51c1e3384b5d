"""Basic concepts."""
