"""What the two printers share: a tree is laid out once, as boxes, which are then written as LaTeX or as text."""
