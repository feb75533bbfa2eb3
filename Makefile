PROFILE ?= quick
python_among = $(or $(shell for p in python3.12 python3.11 python3; do $$p -c 'import sys; sys.exit(sys.version_info[:2] not in [$(1)])' 2>/dev/null && echo $$p && break; done),$(error this needs Python $(2)))
comma := ,
PYTHON ?= $(call python_among,(3$(comma) 11)$(comma) (3$(comma) 12),3.11 or 3.12)
PYTHON_ISAACLAB ?= $(call python_among,(3$(comma) 12),3.12)
BIN := .venv/bin
PIPELINE := $(if $(filter quick,$(PROFILE)),dvc.yaml,pipelines/$(PROFILE)/dvc.yaml)
# Isaac Lab's environment also has the CUDA packages. dvc.yaml runs its stages in ROMNAV_VENV.
HEAVY := $(shell grep -sE '^[^\#]*\b((physics|engine): *isaaclab|device: *cuda)' params.yaml configs/$(PROFILE).yaml)
VENV := $(if $(HEAVY),.venv-isaaclab,.venv)
# As in romnav.cli: idle torch threads would spin on the cores that the physics needs.
export GOMP_SPINCOUNT ?= 10000

.PHONY: run setup setup-isaaclab test test-slow test-long test-isaaclab gpu-figures lint ui lock

run: $(PIPELINE) $(VENV)/.installed
	ROMNAV_VENV=$(VENV) $(VENV)/bin/dvc repro $(PIPELINE)

setup: .venv/.installed

setup-isaaclab: .venv-isaaclab/.installed

.venv/.installed: requirements.lock pyproject.toml
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --requirement requirements.lock --editable .
	touch $@

.venv-isaaclab/.installed: requirements-isaaclab.lock pyproject.toml
	test -x $(@D)/bin/python || $(PYTHON_ISAACLAB) -m venv $(@D)
	$(@D)/bin/python -m pip install --quiet --no-deps --no-compile --requirement $< --editable .
	touch $@

test: setup
	$(BIN)/pytest -m "not slow and not isaaclab"

test-slow: test-long test-isaaclab

test-long: setup
	$(BIN)/pytest -m "slow and not isaaclab"

test-isaaclab: setup-isaaclab
	.venv-isaaclab/bin/pytest -m isaaclab

gpu-figures: setup-isaaclab
	for stage in tiles scans encoders; do .venv-isaaclab/bin/romnav stage $$stage --profile h100 || exit; done
	.venv-isaaclab/bin/python benchmarks/gpu.py h100

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

ui: setup
	mkdir -p mlruns
	MLFLOW_DISABLE_TELEMETRY=true $(BIN)/mlflow server --host 127.0.0.1 --workers 1 --backend-store-uri sqlite:///mlruns/mlflow.db

# Needs uv. In the first, CUDA packages are left to torch, which pins its own and needs none in a CPU build.
lock:
	uv pip compile pyproject.toml --extra dev --extra aws --universal --python-version 3.11 --no-header --no-annotate --quiet --output-file requirements.lock
	(echo '# Made by `make lock`.'; grep -vE '^(nvidia-|cuda-|triton)' requirements.lock) > lock.new && mv lock.new requirements.lock
	uv pip compile pyproject.toml --all-extras --python-version 3.12 --python-platform x86_64-manylinux_2_35 --custom-compile-command 'make lock' --no-annotate --quiet --output-file requirements-isaaclab.lock
