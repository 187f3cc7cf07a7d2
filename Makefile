# Every target sets up what it needs in .venv, with only Python and Rust installed.
PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet
SOURCES := Cargo.toml Cargo.lock pyproject.toml $(shell find src -type f)

.PHONY: play app notebook test lint docs stub wheel pyodide-wheel site test-site bench bench-app bench-book bench-engine bench-estimates bench-levels bench-study bench-tournament weights book

play: .venv/roundel.done
	@$(BIN)/roundel

# FOLDER holds your games and bots.
FOLDER ?= games

app: .venv/app.done
	@mkdir -p "$(FOLDER)"
	@$(BIN)/roundel app "$(FOLDER)"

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

docs: .venv/docs.done
	$(BIN)/python .ci/build_docs.py dist/manual

stub: .venv/lint.done
	$(BIN)/python .ci/write_stub_docstrings.py
	$(BIN)/ruff format python/roundel/_native.pyi

# Zig links it against an old C library, so that it runs on any Linux of the last ten years.
wheel: .venv/wheel.done
	PATH="$(CURDIR)/$(BIN):$$PATH" maturin build --release --zig --compatibility manylinux2014 --out dist

# For Python in a browser. These also need micromamba: see docs/platforms.md.
pyodide-wheel:
	.ci/pyodide wheel

site: docs
	.ci/pyodide site
	cp -R dist/manual dist/site/manual

test-site: site .venv/test.done
	ROUNDEL_SITE=dist/site $(BIN)/pytest tests/package/test_site.py tests/app/test_browser.py tests/app/test_season_in_browser.py

# PEERS passes the paths of built peers and of the corpus: see docs/performance.md.
bench: .venv/bench.done
	$(BIN)/python -m benches $(PEERS)

bench-book bench-engine bench-estimates bench-levels bench-study bench-tournament: bench-%: .venv/roundel.done
	$(BIN)/python -m benches $* $(PEERS)

bench-app: .venv/test.done
	$(BIN)/python -m benches app

# See docs/engine.md for these two.
GAMES = $(error Give the folder of WTHOR's files, as in: make $@ GAMES=wthor/)

START ?= src/engine/evaluation/weights.bin

weights:
	cargo run --release --bin train -- training $(GAMES) $(START)
	cp training/weights.bin training/plain_weights.in src/engine/evaluation

book: .venv/roundel.done
	$(BIN)/python -m roundel._engine.book $(GAMES)

# Dependency groups need pip 25.1.
.venv/pip.done:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 10) or sys.exit("Roundel needs Python 3.10 or later, and $(PYTHON) is %d.%d. Try: make PYTHON=python3.12" % sys.version_info[:2])'
	$(PYTHON) -m venv .venv
	$(PIP) "pip>=25.1"
	@touch $@

.venv/roundel.done: .venv/pip.done $(SOURCES)
	@echo "Building Roundel. The first time takes a minute or two."
	$(PIP) --editable .
	@touch $@

# Roundel is installed by now, so pip adds its extras and does not look for it on PyPI.
.venv/notebook.done: pyproject.toml | .venv/roundel.done
	$(PIP) --group lab "roundel[notebook,rl]"
	@touch $@

.venv/app.done: pyproject.toml | .venv/roundel.done
	$(PIP) "roundel[app]"
	@touch $@

.venv/docs.done: pyproject.toml | .venv/roundel.done
	$(PIP) --group docs "roundel[app,notebook,rl]"
	@touch $@

# Each of these installs the dependency group of its name.
.venv/test.done .venv/lint.done .venv/bench.done: .venv/%.done: pyproject.toml | .venv/roundel.done
	$(PIP) --group $* --group lab "roundel[app,notebook,rl,dask]"
	@touch $@

.venv/wheel.done: pyproject.toml .venv/pip.done
	$(PIP) --group wheel
	@touch $@
