#!/bin/sh
# The three jobs, one after another. `make demo` runs this.
set -eu
cd "$(dirname "$0")"

say() { printf '\n======== %s\n\n' "$1"; }

say 'Derive: pr-symbolic derive least-squares'
pr-symbolic derive least-squares

say 'Generate: NumPy from the catalogue, and from a problem of your own'
python fit_line.py
python ridge.py

say 'Check: pr-symbolic check working.tex, which has a slip in it'
# Status 1 says that a wrong line was found.
pr-symbolic check working.tex || [ $? -eq 1 ]
