"""Pairs the rows, and makes the study of them."""
