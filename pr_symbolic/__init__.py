"""Derive, compile and check the algebra of pattern recognition, at any size."""
