"""Rules: pure functions that compute the next line from a tree and the `Facts`. Nothing trusts them."""
