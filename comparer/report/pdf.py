"""The PDF: the HTML's templates, through WeasyPrint."""

import io
import logging
import warnings
from contextlib import redirect_stdout
from importlib import import_module
from logging.handlers import BufferingHandler
from typing import Any

from comparer.errors import ComparerError, ComparerWarning
from comparer.phrasing import visible
from comparer.report.edition import Edition
from comparer.report.html import page

# Page one is set in the first of these that keeps it to one page.
DENSITIES = ("roomy", "dense", "densest")
NEEDS_PANGO = (
    "A PDF needs the Pango library. Debian and Ubuntu: sudo apt-get install libpango-1.0-0 "
    "libpangoft2-1.0-0 libharfbuzz-subset0 fonts-liberation. macOS: brew install pango. "
    "HTML works without it."
)


def load_weasyprint() -> Any:
    try:
        with redirect_stdout(io.StringIO()):  # it prints a banner as it fails
            return import_module("weasyprint")
    except OSError:
        raise ComparerError(NEEDS_PANGO) from None


def render(edition: Edition) -> bytes:
    log, logger = BufferingHandler(capacity=10**6), logging.getLogger("weasyprint")
    log.setLevel(logging.WARNING)
    logger.addHandler(log)
    try:
        content = _laid_out(edition).write_pdf(pdf_tags=True)
    finally:
        logger.removeHandler(log)
    if log.buffer:
        first = visible(log.buffer[0].getMessage())
        remedy = " Install a font that has it, such as Noto." if "notdef" in first else ""
        warnings.warn(f"The PDF may be flawed: {first}.{remedy}", ComparerWarning, stacklevel=2)
    return bytes(content)


def _laid_out(edition: Edition) -> Any:
    weasyprint = load_weasyprint()
    # The default fetcher would read local files, and the network.
    fetcher = weasyprint.URLFetcher(allowed_protocols={"data"})
    for density in DENSITIES:
        source = page(edition, for_print=True, density=density)
        document = weasyprint.HTML(string=source, url_fetcher=fetcher).render(pdf_tags=True)
        if not any("evidence" in later.anchors for later in document.pages[1:]):
            break
    return document
