- id: pr-symbolic
  name: check the mathematics
  description: Finds wrong steps in the formulas of LaTeX, Markdown and notebooks.
  entry: pr-symbolic check --quiet --allow-empty
  language: python
  files: (?i)\.(tex|md|markdown|qmd|rmd|ipynb)$
  require_serial: true
