"""What cells mean: numbers, labels, dates and categories."""
