PYTHON ?= python3
VENV := .venv
# Recipes name their programs in full, since Apple's make does not search an exported PATH.
BIN := $(VENV)/bin
export PATH := $(abspath $(BIN)):$(PATH)

.PHONY: demo test lint bench bench-study install ffmpeg lock generate

demo: install
	$(BIN)/snakemake --cores all --config data=
	@echo "The tables are in $(CURDIR)/results/tables. They come from synthetic video."

test: install
	$(BIN)/pytest -n 2 --dist loadfile

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/snakefmt --check Snakefile workflow
	$(BIN)/snakemake --lint

# docs/configuration.md, envs/whodunk.yaml and the ONNX graphs follow from the code and the lock.
generate: $(VENV)/installed
	$(BIN)/python scripts/generate.py
	$(BIN)/python scripts/export_graphs.py

# Each stage beside its baseline. docs/speed.md explains them.
bench: demo
	$(BIN)/python benchmarks/clips.py
	$(BIN)/python benchmarks/clock.py
	$(BIN)/python benchmarks/detect.py
	$(BIN)/python benchmarks/features.py results game-3 game-1
	$(BIN)/python benchmarks/grounding.py
	$(BIN)/python benchmarks/proposals.py
	$(BIN)/python benchmarks/tube_features.py
	$(BIN)/python benchmarks/pmil.py
	$(BIN)/python benchmarks/workflow.py
	$(BIN)/python benchmarks/commands.py

# The whole study at the paper's size and at a tenth of it: about an hour, and 15 GB.
bench-study: install
	$(BIN)/python benchmarks/study.py results/bench tenth whodunk
	$(BIN)/python benchmarks/study.py results/bench paper snakemake

install: $(VENV)/installed ffmpeg

$(VENV)/installed: pyproject.toml requirements.lock
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info[:2] not in [(3, 11), (3, 12), (3, 13)] and \
		"The pinned packages need Python 3.11 to 3.13. Run: make PYTHON=/path/to/python3.13")'
	test -x $(BIN)/pip || $(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --constraint requirements.lock --editable '.[cluster,dev]'
	touch $@

ffmpeg: $(VENV)/installed
	@sh scripts/install-ffmpeg.sh "$(abspath $(VENV))"

# Run it in a fresh environment, so that only the project's needs are pinned.
lock:
	$(BIN)/pip freeze --exclude-editable | sed -E 's/\+.*//' | grep == > requirements.lock
