"""From files and columns in memory to sheets."""
