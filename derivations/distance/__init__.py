"""Distance-based classifiers."""
