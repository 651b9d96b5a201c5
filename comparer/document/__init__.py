"""The stored format: its types, building it, and reading it back."""
