"""Roundel beside its peers. Run `python -m benches --help`."""
