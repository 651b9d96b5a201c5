import json
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from comparer import compare_files
from tests.inputs.example import NEW, OLD, SHUFFLE, frame, read_rightly, save
from tests.support import SAMPLES, numbers, refusal


def rewritten(change, encoding="utf-8"):
    return lambda table, path: path.write_bytes(change(table.to_csv(index=False)).encode(encoding))


def spark_folder(table, path):
    path.mkdir()
    (path / "_SUCCESS").touch()
    (path / ".part-00000.parquet.crc").write_bytes(b"crc")
    for part in range(3):
        table[part::3].to_parquet(path / f"part-0000{part}.parquet", index=False)


def csv(**options):
    return lambda table, path: table.to_csv(path, **{"index": False, **options})


def percent(table, path):
    table.assign(score=[f"{100 * each:.2f} %" for each in table.score]).to_csv(path, index=False)


def zstandard(table, path):
    path.write_bytes(pa.compress(table.to_csv(index=False).encode(), "zstd", asbytes=True))


SAVERS = {
    "semicolon.csv": csv(sep=";"),
    "decimal-comma.csv": csv(sep=";", decimal=","),
    "quoted-decimal-comma.csv": csv(decimal=","),
    "tab.tsv": csv(sep="\t"),
    "bar.txt": csv(sep="|"),
    "aligned.txt": lambda table, path: path.write_text(table.to_string(index=False)),
    "numpy.txt": lambda table, path: np.savetxt(path, table, "%g", header="id label score"),
    "quoted.csv": csv(quoting=1),
    "scientific.csv": csv(float_format="%.4E"),
    "percent.csv": percent,
    **{f"packed.csv.{suffix}": csv() for suffix in ("gz", "bz2", "xz", "zip")},
    "packed.csv.zst": zstandard,
    "bom.csv": csv(encoding="utf-8-sig"),
    "utf-16.txt": csv(encoding="utf-16", sep="\t"),
    "windows.csv": rewritten(lambda text: "Évaluation – modèle à tester\n" + text, "cp1252"),
    "crlf.csv": csv(lineterminator="\r\n"),
    "cr.csv": csv(lineterminator="\r"),
    "title.csv": rewritten(lambda text: "Scores, second run\nExported 2026-01-05,,\n\n" + text),
    "sep-line.csv": rewritten(lambda text: "sep=;\n" + text.replace(",", ";")),
    "empty-rows.csv": rewritten(lambda text: "\n" + text.replace("\n", "\n,,\n\n", 9) + "\n\n"),
    "spaces.csv": rewritten(lambda text: text.replace(",", " , ")),
    "trailing-comma.csv": rewritten(lambda text: text.replace("\n", ",\n")),
    "CAPITALS.CSV": rewritten(str.upper),
    "file.parquet": lambda table, path: table.to_parquet(path, index=False),
    "folder": spark_folder,
    "file.feather": lambda table, path: table.reset_index(drop=True).to_feather(path),
    "lines.jsonl": lambda table, path: table.to_json(path, orient="records", lines=True),
    "records.json": lambda table, path: table.to_json(path, orient="records", indent=2),
    "columns.json": lambda table, path: path.write_text(json.dumps(table.to_dict("list"))),
    "book.xlsx": lambda table, path: table.to_excel(path, index=False, startrow=2, startcol=1),
}


@pytest.mark.parametrize("name", SAVERS)
def test_each_way_of_saving_pairs_with_a_plain_csv(name):
    SAVERS[name](frame(NEW).iloc[SHUFFLE], Path(name))
    result = read_rightly([save("old.csv", frame(OLD)), name])
    assert result.verdict.models[1].threshold in NEW


@pytest.mark.parametrize("name", ["decimal-comma.csv", "title.csv", "book.xlsx", "file.parquet"])
def test_a_sample_saved_again_gives_the_same_intervals(name):
    files = [SAMPLES / "too_small/prod.csv", SAMPLES / "too_small/candidate.csv"]
    SAVERS[name](pd.read_csv(files[1]), Path(name))
    assert numbers(compare_files([files[0], name])) == numbers(compare_files(files))


@pytest.mark.parametrize("columns", [["id", "label", "score"], ["label", "score"]])
def test_no_header(columns):
    files = [save(f"{n}.csv", frame(s)[columns], header=False) for n, s in (("a", OLD), ("b", NEW))]
    read_rightly(files)
    read_rightly(files, label=len(columns) - 1, score=len(columns))


def test_a_workbook_with_several_sheets_needs_one_named():
    with pd.ExcelWriter("new.xlsx") as book:
        frame(OLD).to_excel(book, sheet_name="Train", index=False)
        frame(NEW).to_excel(book, sheet_name="Test", index=False)
    files = [save("old.csv", frame(OLD)), "new.xlsx"]
    assert "'Train' and 'Test'. Name one with --sheet" in refusal(files)
    read_rightly(files, sheet="test")


def test_a_comma_that_could_mark_thousands_is_refused():
    odd = frame([f"{1 + at % 9},{at:03}" for at in range(len(OLD))])
    message = refusal([save("old.csv", frame(OLD)), save("new.csv", odd, sep=";")])
    assert "new.csv, line 2, column 'score': '1,000' could hold a decimal comma" in message


def test_infinite_scores_rank_first_and_last():
    extreme = np.select([NEW.max() == NEW, NEW.min() == NEW], [np.inf, -np.inf], NEW)
    result = read_rightly([save("old.csv", frame(OLD)), save("new.csv", frame(extreme))])
    result.save("out.json")
    stored = json.loads(Path("out.json").read_text(), parse_constant=pytest.fail)
    assert stored["sections"]["explorer"]["models"]["new"]["threshold"][-1] == "-inf"


def test_half_precision_scores():
    frame(np.sort(NEW).searchsorted(NEW).astype(np.float16) / 128).to_parquet("new.parquet")
    read_rightly([save("old.csv", frame(OLD)), "new.parquet"])


def test_a_narrow_float_meets_the_threshold_it_was_written_as():
    table = frame(np.where(NEW > 0.5, 0.9, NEW).astype(np.float32))
    table.to_parquet("new.parquet")
    result = compare_files([save("old.csv", frame(OLD)), "new.parquet"], threshold=0.9)
    assert result.verdict.models[1].confusion.flagged == (NEW > 0.5).sum()


def test_an_error_gives_the_line_as_an_editor_shows_it():
    lines = frame(NEW).to_csv(index=False).splitlines()
    lines[40] = "1039,1,high"
    Path("new.csv").write_text("\n".join(["My scores", "", *lines[:9], "", *lines[9:]]))
    message = refusal([save("old.csv", frame(OLD)), "new.csv"])
    assert message.startswith("new.csv, line 44, column 'score': 'high' is not a number")
