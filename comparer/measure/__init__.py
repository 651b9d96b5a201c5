"""Metrics and operating points, in every resample."""
