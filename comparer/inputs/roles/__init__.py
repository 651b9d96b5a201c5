"""Which column is what.

A role is inferred only when it is evident. Otherwise the error lists the candidates.
"""
