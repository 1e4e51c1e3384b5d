"""The catalogue: one short module a topic, in one package a chapter."""
