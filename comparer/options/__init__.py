"""Each option, declared and checked once."""
