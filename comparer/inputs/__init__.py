"""From files or arrays to a checked, paired `ScoreTable`. Knows no statistics."""
