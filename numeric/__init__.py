"""NumPy functions for the catalogue's results."""
