# Every target sets up what it needs in .venv, with only Python and Rust installed.
PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet
SOURCES := Cargo.toml Cargo.lock pyproject.toml $(shell find src -type f)

.PHONY: play notebook test lint bench bench-engine bench-levels bench-study bench-tournament weights

play: .venv/roundel.done
	@$(BIN)/roundel

notebook: .venv/notebook.done
	$(BIN)/jupyter lab notebooks

test: .venv/test.done
	cargo test
	$(BIN)/pytest

lint: .venv/test.done .venv/lint.done
	cargo fmt --check
	cargo clippy --all-targets --all-features -- -D warnings
	$(BIN)/ruff format --check
	$(BIN)/ruff check
	$(BIN)/lint-imports --no-cache
	$(BIN)/mypy
	$(BIN)/python -m mypy.stubtest roundel._native --mypy-config-file pyproject.toml

# PEERS passes the paths of built peers and of the corpus: see docs/performance.md.
bench: .venv/bench.done
	$(BIN)/python -m benches $(PEERS)

bench-engine bench-levels bench-study bench-tournament: bench-%: .venv/roundel.done
	$(BIN)/python -m benches $* $(PEERS)

weights:
	cargo run --release --bin train -- training
	cp training/weights.bin src/engine/evaluation/weights.bin

# Dependency groups need pip 25.1.
.venv/pip.done:
	$(PYTHON) -m venv .venv
	$(PIP) "pip>=25.1"
	@touch $@

.venv/roundel.done: .venv/pip.done $(SOURCES)
	@echo "Building Roundel. The first time takes a minute or two."
	$(PIP) --editable .
	@touch $@

.venv/notebook.done: pyproject.toml | .venv/roundel.done
	$(PIP) "roundel[notebook]"
	@touch $@

# Each of these installs the dependency group of its name.
.venv/test.done .venv/lint.done .venv/bench.done: .venv/%.done: pyproject.toml | .venv/roundel.done
	$(PIP) --group $* "roundel[notebook,rl,dask]"
	@touch $@
