class Progress:
    """Hears how a long run is going. This one says nothing."""

    def stage(self, name: str, rows: int | None = None) -> None:
        """A stage begins, which will go through this many rows, if that is known."""

    def advance(self, rows: int) -> None:
        """That many more rows are done."""


SILENT = Progress()
