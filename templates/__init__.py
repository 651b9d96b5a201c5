"""The report's templates, shipped as `comparer.templates`."""
