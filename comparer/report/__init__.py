"""One small writer for each format. Computes nothing: every number comes from the document."""
