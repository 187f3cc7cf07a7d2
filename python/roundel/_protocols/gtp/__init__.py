"""The Go Text Protocol, version 2, as Othello programs use it."""
