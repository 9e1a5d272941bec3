PYTHON ?= python3
VENV := .venv
export PATH := $(abspath $(VENV))/bin:$(PATH)

.PHONY: demo test lint bench bench-study install ffmpeg lock generate

demo: install
	snakemake --cores all --config data=
	@echo "The tables are in $(CURDIR)/results/tables. They come from synthetic video."

test: install
	pytest -n 2 --dist loadfile

lint: install
	ruff check .
	ruff format --check .
	mypy
	snakefmt --check Snakefile workflow
	snakemake --lint

# docs/configuration.md and envs/whodunk.yaml follow from the settings and the lock file.
generate: $(VENV)/installed
	python scripts/generate.py

# Each stage beside its baseline. docs/speed.md explains them.
bench: demo
	python benchmarks/clips.py
	python benchmarks/clock.py
	python benchmarks/detect.py
	python benchmarks/features.py results game-3 game-1
	python benchmarks/grounding.py
	python benchmarks/proposals.py
	python benchmarks/tube_features.py
	python benchmarks/pmil.py
	python benchmarks/workflow.py
	python benchmarks/commands.py

# The whole study at the paper's size and at a tenth of it: about an hour, and 15 GB.
bench-study: install
	python benchmarks/study.py results/bench tenth whodunk
	python benchmarks/study.py results/bench paper snakemake

install: $(VENV)/installed ffmpeg

$(VENV)/installed: pyproject.toml requirements.lock
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and \
		"whodunk needs Python 3.11 or newer. Run: make PYTHON=/path/to/python3.11")'
	test -x $(VENV)/bin/pip || $(PYTHON) -m venv $(VENV)
	$(VENV)/bin/pip install --quiet --constraint requirements.lock --editable '.[cluster,dev]'
	touch $@

ffmpeg: $(VENV)/installed
	@sh scripts/install-ffmpeg.sh "$(abspath $(VENV))"

# Run it in a fresh environment, so that only the project's needs are pinned.
lock:
	$(VENV)/bin/pip freeze --exclude-editable | sed -E 's/\+.*//' | grep == > requirements.lock
