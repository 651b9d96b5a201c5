"""The verdict's error rates. Each module here that defines a PART is a section of the page."""
