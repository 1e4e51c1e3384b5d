"""Rules that compute the next line, and the derivations made of them."""
