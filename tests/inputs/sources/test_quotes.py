"""Every row of a text file is read, or the file is refused."""

import csv
import io
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from comparer import ComparerError
from comparer.inputs.cells.scores import read_scores
from comparer.inputs.sources.files import read_sheet
from tests.inputs.example import IDS, LABELS, NEW, OLD, holds_example, save, study
from tests.support import refusal

PIECES = ['"', '""', ", ", ', "', "\t", ";", "\n", "\r\n", "  ", "'", "€", "é", "5", "word", "\\"]
AWKWARD = st.lists(st.sampled_from(PIECES), max_size=4).map(lambda parts: f"a{''.join(parts)}z")


@st.composite
def tables(draw):
    """The rows, and their text as Python's own writer gives it."""
    notes = draw(st.lists(st.just("plain") | AWKWARD, min_size=8, max_size=30))
    place = draw(st.integers(0, 3))
    rows = [
        ["id", "label", "score"],
        *([f"r{n}", str(n % 2), f"0.{n}1"] for n in range(len(notes))),
    ]
    for row, note in zip(rows, ["note", *notes], strict=True):
        row.insert(place, note)
    delimiter, ending = draw(st.sampled_from(",\t;")), draw(st.sampled_from(["\n", "\r\n"]))
    quoting = draw(st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_MINIMAL, csv.QUOTE_ALL]))
    writer = csv.writer(
        text := io.StringIO(), delimiter=delimiter, lineterminator=ending, quoting=quoting
    )
    writer.writerows(rows)
    return rows, text.getvalue(), delimiter


def cells_of(text, numeric=()):
    Path("table.csv").write_bytes(text.encode())
    columns = read_sheet(Path("table.csv"))[0].columns
    for column in columns:
        if column.name in numeric:
            read_scores(column, may_be_coded=False, may_lack=False)
    return {column.name: column.load().to_pylist() for column in columns}


@settings(max_examples=150)
@given(tables())
def test_awkward_cells_are_read_as_they_were_written(table):
    rows, text, _ = table
    assert cells_of(text) == {name: cells for name, *cells in zip(*rows, strict=True)}


@settings(max_examples=500)
@given(tables(), st.data())
def test_a_damaged_table_gives_its_true_rows_or_an_error(table, data):
    rows, text, delimiter = table
    for _ in range(data.draw(st.integers(1, 2))):
        # Quotes come and go at the edges of text cells, and separators anywhere below the header.
        body = range(text.index("\n") + 1, len(text))
        changes = [(at, at + 1, "") for at in body if text[at] in ('"', delimiter, "\n")]
        changes += [(at, at, '"') for at in body if text[at] in "ap" or text[at - 1] in "zn"]
        start, stop, added = data.draw(st.sampled_from(changes))
        text = text[:start] + added + text[stop:]
    try:
        found = cells_of(text, numeric=("label", "score"))
    except ComparerError as error:
        found = str(error)
    if isinstance(found, str):
        assert found.startswith("table.csv")
        return
    true = {name: cells for name, *cells in zip(*rows, strict=True)}
    assert (found["label"], found["score"]) == (true["label"], true["score"])
    # What the damage added to an id is part of it, since an id can be any text.
    assert all(ours in theirs for ours, theirs in zip(true["id"], found["id"], strict=True))


def wide_with(notes, delimiter=","):
    lines = [delimiter.join(["label", "old", "new", "note"])]
    for at, row in enumerate(zip(LABELS, OLD, NEW, strict=True)):
        lines.append(delimiter.join([*map(str, row), notes.get(at, "fine")]))
    Path("all.csv").write_text("\n".join(lines))
    return "all.csv"


@pytest.mark.parametrize("delimiter", [",", "\t"])
@pytest.mark.parametrize("later", ["fine", 'a 5" disk', 'it was 5"', '"quoted"'])
def test_a_stray_quote_is_refused_however_it_closes(delimiter, later):
    message = refusal(wide_with({50: '"Quite good', 90: later}, delimiter))
    assert message.startswith("all.csv, line 52: a quote opens here")


def test_quotes_that_take_in_no_row_are_harmless():
    notes = {3: '"Good" they said', 9: 'a 5" disk', 20: '"one, two, three\nfour, five, six, seven"'}
    assert holds_example(study(wide_with(notes)))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_lone_euro_sign_survives(encoding):
    columns = {"label": LABELS, "a": OLD, "b": NEW, "unit": ["€" if i % 2 else "$" for i in IDS]}
    (fold,) = study(save("all.csv", columns, encoding=encoding), slice="unit").folds
    assert fold.cases.slices["unit"].names == ["$", "€"]


@pytest.mark.parametrize("title", ["", "Review of May,\n\n"])
@pytest.mark.parametrize("header", ["file,finding\n", ""])
def test_a_table_without_numbers_keeps_every_row(title, header):
    rows = [(f"scan-{'abcdefghij'[at]}", "yes" if at % 3 else "no") for at in range(10)]
    found = cells_of(title + header + "".join(f"{name},{label}\n" for name, label in rows))
    assert list(found) == (["file", "finding"] if header else ["1", "2"])
    assert list(zip(*found.values(), strict=True)) == rows


def test_a_first_row_without_a_score_is_no_header():
    assert cells_of("name,kind,gbm\nx,yes,NA\ny,no,0.5\nz,no,0.25\n")["name"] == ["x", "y", "z"]
