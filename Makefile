PROFILE ?= quick
PYTHON ?= $(or $(shell for p in python3.12 python3.11 python3; do $$p -c 'import sys; sys.exit(sys.version_info[:2] not in ((3, 11), (3, 12)))' 2>/dev/null && echo $$p && break; done),$(error romnav needs Python 3.11 or 3.12))
BIN := .venv/bin
PIPELINE := $(if $(filter quick,$(PROFILE)),dvc.yaml,pipelines/$(PROFILE)/dvc.yaml)

.PHONY: run setup test test-slow lint ui lock

run: $(PIPELINE) setup
	$(BIN)/dvc repro $(PIPELINE)

setup: .venv/.installed

.venv/.installed: requirements.lock pyproject.toml
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --requirement requirements.lock --editable .
	touch $@

# As in romnav.cli: idle torch threads would spin on the cores that the physics needs.
test: setup
	GOMP_SPINCOUNT=10000 $(BIN)/pytest -m "not slow"

test-slow: setup
	GOMP_SPINCOUNT=10000 $(BIN)/pytest -m slow

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

ui: setup
	mkdir -p mlruns
	MLFLOW_DISABLE_TELEMETRY=true $(BIN)/mlflow server --host 127.0.0.1 --workers 1 --backend-store-uri sqlite:///mlruns/mlflow.db

# Needs uv. CUDA packages are left to torch, which pins its own and needs none in a CPU build.
lock:
	uv pip compile pyproject.toml --extra dev --universal --python-version 3.11 --no-header --no-annotate --quiet --output-file requirements.lock
	(echo '# Made by `make lock`.'; grep -vE '^(nvidia-|cuda-|triton)' requirements.lock) > lock.new && mv lock.new requirements.lock
