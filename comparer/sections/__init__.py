"""The report's numbers. Their conclusions are left empty, for the wording to fill."""
