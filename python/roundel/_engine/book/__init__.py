"""Opening books: their entries, how they grow, and their file."""
