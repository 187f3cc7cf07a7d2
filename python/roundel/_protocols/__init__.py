"""The protocols that Othello programs speak to each other."""
