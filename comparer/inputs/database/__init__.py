"""Tables that stay in an engine: fetched whole if small, and otherwise counted and sampled."""
