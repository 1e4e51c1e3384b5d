"""Linear discriminants."""
