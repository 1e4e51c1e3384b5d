"""Derivations and reports, as pages for people."""
