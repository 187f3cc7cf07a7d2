name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  checks:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.12"
      - if: github.ref_type == 'tag'
        run: .ci/check-tag "$GITHUB_REF_NAME"
      - run: make lint

  tests:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.10", "3.14"]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: ${{ matrix.python }}
      # Dependency groups need pip 25.1.
      - run: python -m pip install "pip>=25.1"
      - run: python -m pip install --group test --group lab ".[app,notebook,rl,dask]"
      - run: cargo test
      - run: python -m pytest

  # One wheel serves every Python from 3.10, except the free-threaded ones.
  wheels:
    if: github.ref_type == 'tag'
    needs: [checks, tests]
    strategy:
      matrix:
        include:
          - { os: ubuntu-latest, target: x86_64-unknown-linux-gnu }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu }
          - { os: macos-latest, target: universal2-apple-darwin }
          - { os: windows-latest, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.12"
      - uses: PyO3/maturin-action@v1
        with:
          target: ${{ matrix.target }}
          manylinux: "2014"
          args: --release --out dist
      - name: Run both games from the wheel
        shell: bash
        run: |
          python -m pip install dist/*.whl pytest
          python -m pytest tests/test_examples.py
      - uses: actions/upload-artifact@v7
        with:
          name: wheel-${{ matrix.target }}
          path: dist

  browser:
    if: github.ref_type == 'tag'
    needs: [checks, tests]
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.12"
      - uses: mamba-org/setup-micromamba@v3
        with:
          init-shell: none
      - run: make pyodide-wheel site
      - run: .ci/pyodide test tests/test_examples.py
      - uses: actions/upload-artifact@v7
        with:
          name: wheel-pyodide
          path: dist/*.whl
      - uses: actions/upload-artifact@v7
        with:
          name: site
          path: dist/site

  sdist:
    if: github.ref_type == 'tag'
    needs: [checks, tests]
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: PyO3/maturin-action@v1
        with:
          command: sdist
          args: --out dist
      - uses: actions/upload-artifact@v7
        with:
          name: sdist
          path: dist
