PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/pip install --disable-pip-version-check

.PHONY: run test setup lint lock

run: .venv/.app
	$(BIN)/timeloom app

test: setup
	$(BIN)/pytest

setup: .venv/.installed

# What the app needs. Torch goes first, so that nothing else can pull in another build of it.
.venv/.app: requirements.lock pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Timeloom needs Python 3.11 or later. Name one, as in: make run PYTHON=python3.11")'
	@echo "Step 1 of 3: making .venv. Setting up takes a few minutes, the first time only."
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	@echo "Step 2 of 3: installing PyTorch, the largest download."
	$(INSTALL) --constraint requirements.lock torch
	@echo "Step 3 of 3: installing Timeloom and the other libraries that it runs on."
	$(INSTALL) --constraint requirements.lock --editable '.[fast]'
	touch $@

# Everything else in the lock: the other extras, and the tools that test and lint.
.venv/.installed: .venv/.app
	@echo "Installing the optional extras and the development tools."
	$(INSTALL) --quiet --requirement requirements.lock
	touch $@

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/python .ci/lint_scripts.py
	.ci/assemble
	cd build/assembled && ../../$(BIN)/mypy --config-file ../../pyproject.toml --cache-dir ../../.mypy_cache timeloom app.py
	cd build/assembled && ../../$(BIN)/lint-imports --no-cache ../../pyproject.toml

# Pins what the environment holds now, after a change to the ranges in pyproject.toml.
lock:
	$(INSTALL) --quiet --editable '.[dev,fast,ray,spacy]'
	$(BIN)/pip freeze --exclude-editable | sed 's/+cpu$$//' | grep -Eiv '^(nvidia|cuda|triton)' > requirements.lock
