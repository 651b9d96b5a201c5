import struct
import zipfile

import pytest

from comparer import compare_files
from tests.support import refusal

SPACES = " ".join(
    f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
    for name in ("office", "table", "text")
)


def cell(value):
    if isinstance(value, str):
        return (
            "<table:table-cell "
            f'office:value-type="string"><text:p>{value}</text:p></table:table-cell>'
        )
    return f'<table:table-cell office:value-type="float" office:value="{value}"/>'


def write_open_document(last_cell):
    """Three rows of data, a million empty ones, and then one more cell far to the right."""
    data = [("label", "old", "new"), (1, 0.9, 0.8), (0, 0.2, 0.4), (0, 0.3, 0.1)]
    rows = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in data)
    gap = '<table:table-cell table:number-columns-repeated="1000"/>'
    rows += f'<table:table-row table:number-rows-repeated="1000000">{gap}</table:table-row>'
    rows += f"<table:table-row>{gap}{last_cell}</table:table-row>"
    sheet = (
        f'<office:spreadsheet><table:table table:name="s">{rows}</table:table></office:spreadsheet>'
    )
    with zipfile.ZipFile("book.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        body = f"<office:body>{sheet}</office:body>"
        archive.writestr(
            "content.xml", f"<office:document-content {SPACES}>{body}</office:document-content>"
        )


def test_an_open_document_sheet_may_end_in_empty_cells():
    write_open_document("")
    assert compare_files("book.ods", resamples=40).verdict.data.rows == 3


def test_a_far_cell_in_an_open_document_sheet_is_refused():
    write_open_document(cell(1))
    assert "1,000,005 rows" in refusal("book.ods")


@pytest.mark.parametrize(("kind", "is_refused_for_it"), [(5, True), (1, False)])
def test_a_far_cell_in_a_binary_sheet_is_refused_unless_it_is_blank(kind, is_refused_for_it):
    def record(kind, place):
        return struct.pack("<BBI12x", kind, 16, place)

    records = record(0, 0) + record(5, 0) + record(0, 999_999) + record(kind, 999)
    with zipfile.ZipFile("book.xlsb", "w") as archive:
        archive.writestr("xl/worksheets/sheet1.bin", records)
    assert ("1,000,000 rows" in refusal("book.xlsb")) == is_refused_for_it
