PYTHON ?= $(or $(shell command -v python$$(cat .python-version)),python3)
BIN := .venv/bin
# By file, since a file's tests may share a running site.
PYTEST := $(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile

ifeq ($(shell command -v uv),)
MAKE_VENV := $(PYTHON) -m venv .venv
INSTALL := $(BIN)/python -m pip install --quiet
else
MAKE_VENV := uv venv --quiet --seed --allow-existing .venv
INSTALL := uv pip install --quiet --compile-bytecode --python $(BIN)/python
endif

.PHONY: install run test test-postgres test-faults lint bench lock

install: .venv/installed

# Options go in ARGS, as in: make run ARGS="--port 8001"
run: .venv/installed
	@$(BIN)/heldout serve $(ARGS)

# On SQLite. A test whose server or browser is missing is skipped, and the summary says why.
test: .venv/installed-dev
	$(PYTEST) --ignore tests/faults $(ARGS)
	@echo "Skipped: the run on PostgreSQL and the fault tests, which need the servers that .ci/run"
	@echo "installs. To run them: make test-postgres test-faults"

# The same on PostgreSQL, less the tests of the grader and the data sets, which use no database.
test-postgres: .venv/installed-dev
	TEST_DATABASE=postgres $(PYTEST) --ignore tests/faults --ignore tests/grader \
		--ignore tests/challenges/builtin $(ARGS)

# Real processes that are killed, stalled and starved, and docker-compose.yml's services.
test-faults: .venv/installed-dev
	$(PYTEST) tests/faults $(ARGS)

lint: export HELDOUT_DATA := $(CURDIR)/.venv/lint-site
lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	$(BIN)/python manage.py makemigrations --check --dry-run

bench: .venv/installed-dev
	$(BIN)/python -m benchmarks.scoring
	$(BIN)/python -m benchmarks.upload
	$(BIN)/python -m benchmarks.leaderboard
	$(BIN)/python -m benchmarks.load
	$(BIN)/python -m benchmarks.pipelines
	$(BIN)/python -m benchmarks.exercises
	$(BIN)/python -m benchmarks.gradebook
	$(BIN)/python -m benchmarks.creating
	$(BIN)/python -m benchmarks.scale
	$(BIN)/python -m benchmarks.uncertainty
	$(BIN)/python -m benchmarks.integrity 3 100
	$(BIN)/python -m benchmarks.integrity size
	$(BIN)/python -m benchmarks.plots
	$(BIN)/python -m benchmarks.hints 10
	$(BIN)/python -m benchmarks.rungs
	$(BIN)/python -m benchmarks.thresholds 30

lock:
	uv pip compile pyproject.toml --quiet --extra dev --universal --python-version 3.14 \
		--no-header --no-annotate --output-file constraints.txt $(ARGS)

$(BIN)/python:
	$(MAKE_VENV)

.venv/installed: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing Heldout into .venv. The first time, this takes a minute."
	$(INSTALL) --constraint constraints.txt --editable .
	@touch $@

.venv/installed-dev: .venv/installed
	$(INSTALL) --constraint constraints.txt --editable ".[dev]"
	@touch $@
