"""From a `ScoreTable` to the verdict and the report's contents. Knows no format."""
