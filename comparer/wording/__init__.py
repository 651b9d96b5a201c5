"""Every sentence of a result. Users' text stands between backticks."""
