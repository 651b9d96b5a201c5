"""What is refused for its size. docs/inputs.md lists the same."""

MODELS = 200
RESAMPLES = 100_000
SLICE_VALUES = 10_000
BREAKDOWNS = 20
COLUMNS = 10_000
LINE_BYTES = 1_000_000
NAME_LENGTH = 200
ROWS = 2**31 - 1
