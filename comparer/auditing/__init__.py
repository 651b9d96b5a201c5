"""Chooses the rows to label, and writes them as a sheet."""
