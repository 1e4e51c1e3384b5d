"""The reader's stages.

1. `lexer` turns text into tokens, and `structure` nests them as TeX would. Neither knows what a symbol means.
2. `survey` notes how each letter is used, and `knowledge` keeps that beside what has been declared.
3. `expressions`, `statements` and `declarations` build the tree, with one module for each family of notation.
"""
