"""Checks, rules and the gate. Findings here are codes and numbers, never sentences."""
