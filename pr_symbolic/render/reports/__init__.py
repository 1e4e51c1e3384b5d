"""The verdicts on a person's working, as text, JSON, GitHub annotations or HTML."""
