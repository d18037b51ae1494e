# Each target installs what it needs into .venv first. `make help` lists them.
PYTHON ?= $(shell command -v python3.11 || echo python3)
BIN := .venv/bin
INSTALL := $(BIN)/uv pip install --quiet --compile-bytecode --python $(BIN)/python

.PHONY: help install run test test-slow lint bench lock generated

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / {printf "%-10s %s\n", $$1, $$2}' $(MAKEFILE_LIST)

install: .venv/installed ## Install into .venv

.venv/installed: pyproject.toml requirements.lock pipelines/tfx-requirements.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info[:2] != (3, 11) and "deepfoodie needs Python 3.11: make PYTHON=/path/to/python3.11")'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check uv
	$(INSTALL) -r requirements.lock
	$(INSTALL) --no-deps --require-hashes -r pipelines/tfx-requirements.txt
	$(INSTALL) --no-deps --editable .
	touch $@

run: install ## Run the pipeline on DATA=path, or on the built-in sample; ARGS=... adds options
	$(BIN)/deepfoodie run $(if $(DATA),"$(DATA)") $(ARGS)

test: install ## Run the tests
	$(BIN)/pytest -q

test-slow: install ## Run the tests that start several processes or servers
	$(BIN)/pytest -q -m slow

lint: install ## Check style, types and the direction of imports
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: install ## Time deepfoodie beside plain scripts on DATA=path, in Kaggle's Epicurious layout
	$(BIN)/python benchmarks/speed.py "$(DATA)" $(ARGS)

lock: install ## Pin the dependencies again after a change to pyproject.toml
	$(BIN)/uv pip compile --quiet --python-version 3.11 --no-header --no-annotate \
		--extra published --extra jax --extra dev pyproject.toml -o requirements.lock

generated: install ## Rewrite the files that are made from the code
	$(BIN)/python docs/write_configuration.py
	$(BIN)/deepfoodie compile gs://my-bucket/dishes --root gs://my-bucket/deepfoodie \
		--image us-central1-docker.pkg.dev/my-project/deepfoodie/deepfoodie:v1 \
		--accelerator tpu-v5e-8 -o infra/pipeline.example.yaml
