PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test setup lint lock

run: setup
	$(BIN)/timeloom app

test: setup
	$(BIN)/pytest

setup: .venv/.installed

# Torch goes first, so that nothing else can pull in another build of it.
.venv/.installed: requirements.lock pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Timeloom needs Python 3.11 or later. Name one, as in: make run PYTHON=python3.11")'
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint requirements.lock torch
	$(BIN)/pip install --quiet --requirement requirements.lock
	$(BIN)/pip install --quiet --no-deps --editable .
	touch $@

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	.ci/assemble
	cd build/assembled && ../../$(BIN)/mypy --config-file ../../pyproject.toml --cache-dir ../../.mypy_cache timeloom app.py
	cd build/assembled && ../../$(BIN)/lint-imports --no-cache ../../pyproject.toml

# Pins what the environment holds now, after a change to the ranges in pyproject.toml.
lock:
	$(BIN)/pip install --quiet --editable '.[dev,fast,ray]'
	$(BIN)/pip freeze --exclude-editable | sed 's/+cpu$$//' | grep -Eiv '^(nvidia|cuda|triton)' > requirements.lock
