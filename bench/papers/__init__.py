"""The experiments of the two papers behind tgc. docs/papers.md describes them."""
