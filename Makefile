# Needs only Python 3.11 or later. Each target sets up what it uses, in .venv.

PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --editable

.PHONY: demo test lint generate handbook clean

demo: $(VENV)/installed
	@PATH="$(abspath $(BIN)):$$PATH" sh examples/demo.sh

test: $(VENV)/installed-test
	$(BIN)/python -m pytest -q -n 2

lint: $(VENV)/installed-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/pr-symbolic generate --check

generate: $(VENV)/installed
	$(BIN)/pr-symbolic generate

handbook: $(VENV)/installed-figures
	mkdir -p build
	$(BIN)/pr-symbolic derive --all -o build/handbook.html
	$(BIN)/pr-symbolic derive --all -o build/handbook.pdf

clean:
	rm -rf .venv build dist .mypy_cache .pytest_cache .ruff_cache

$(VENV)/installed: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(INSTALL) .
	@touch $@

$(VENV)/installed-%: $(VENV)/installed
	$(INSTALL) '.[$*]'
	@touch $@
