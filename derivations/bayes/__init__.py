"""Bayesian decision and learning."""
