PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt
# The tests start many processes, and each would compile the same modules again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: install demo test lint

install: .venv/.installed

demo: install
	@exec $(BIN)/lucid up --demo

test: .venv/.installed-dev
	OPENBLAS_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2 --dist loadfile --no-loadscope-reorder

lint: .venv/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/lucid makemigrations --check --dry-run

# pip is the last thing that venv makes, so a failed attempt is made again.
$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null || { \
		echo "Lucid needs Python 3.11 or newer; install it and name it, as in: make $(MAKECMDGOALS) PYTHON=python3.12" >&2; exit 1; }
	@$(PYTHON) -m venv .venv || { \
		echo "Could not create .venv; on Debian or Ubuntu, install python3-venv and try again." >&2; exit 1; }

.venv/.installed: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing Lucid into .venv..."
	$(PIP) --editable .
	@touch $@

.venv/.installed-dev: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing Lucid and its development tools into .venv..."
	$(PIP) --no-compile --editable '.[dev]'
	@touch $@ .venv/.installed
