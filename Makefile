# Needs only Python 3.11+, make and git. uv does the rest, and is put into .tools/ if the machine has none.

PYTHON ?= python3
UV ?= $(or $(shell command -v uv 2>/dev/null),.tools/bin/uv)
BIN := .venv/bin
PORT ?= 8000
DEMO_LANGUAGE ?= en
NAME = admin

.PHONY: demo link test test-model peers lint bench messages setup

demo: setup
	CONVLAB_HOME="$${CONVLAB_HOME:-.demo}" $(BIN)/convlab serve --demo $(DEMO_LANGUAGE) --port $(PORT)

# A new sign-in link for the demo: `make link`, or `make link NAME=kim`.
link: setup
	@CONVLAB_HOME="$${CONVLAB_HOME:-.demo}" $(BIN)/convlab link "$(NAME)"

test: setup
	$(BIN)/pytest -q --numprocesses auto --maxprocesses 4 --dist worksteal $(ARGS)

test-model: setup
	$(BIN)/pytest -m model $(ARGS)

# The frameworks and SDKs that the presets are tested against, apart from convlab's own packages. Needs npm.
peers: setup
	$(UV) venv --quiet --allow-existing --python $(BIN)/python .tools/peers
	$(UV) pip install --quiet --compile-bytecode --python .tools/peers -r tests/peers/requirements.txt
	cp tests/peers/package.json .tools/peers/
	npm install --silent --prefix .tools/peers --legacy-peer-deps --ignore-scripts --no-audit --no-fund

# Django's settings make a home folder, and linting must not touch the real one.
lint: export CONVLAB_HOME := .tools/home
lint: setup
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/convlab makemigrations --check --dry-run

bench: setup
	$(BIN)/python -m benchmarks.gate_files
	$(BIN)/python -m benchmarks.gate_stored
	$(BIN)/python -m benchmarks.turn_cost
	$(BIN)/python -m benchmarks.judged_turns
	$(BIN)/python -m benchmarks.passages
	$(BIN)/python -m benchmarks.diagnosis_calls
	$(BIN)/python -m benchmarks.rate_limits
	$(BIN)/python -m benchmarks.pages
	$(BIN)/python -m benchmarks.library
	$(BIN)/python -m benchmarks.importing
	$(BIN)/python -m benchmarks.screening
	$(BIN)/python -m benchmarks.checks
	$(BIN)/python -m benchmarks.backup

messages: setup
	$(BIN)/python -m convlab.locale.update

setup: $(filter .tools/bin/uv,$(UV))
	$(UV) sync --quiet --locked

# Debian's Python has pip or venv only where its owner installed them, so try one and then the other.
.tools/bin/uv:
	$(PYTHON) -m pip install --quiet --target .tools uv \
		|| { $(PYTHON) -m venv .tools && .tools/bin/pip install --quiet uv; }
