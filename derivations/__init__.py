"""The catalogue: one short module a topic, grouped by chapter."""
