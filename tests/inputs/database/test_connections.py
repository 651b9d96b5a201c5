"""Reaching a database, and what is done and shown on the way."""

import pickle
import shlex
from pathlib import Path

import duckdb
import ibis
import pytest

from comparer import cli, compare_files, compare_table, load
from comparer.inputs import capacity
from comparer.inputs.database import reading
from comparer.inputs.database.engine import Engine
from comparer.inputs.database.secrets import redacted, scrubbed
from tests.inputs.database.example import (
    FETCH,
    NEW,
    OLD,
    QUICK,
    TABLE,
    a_table_each,
    assert_exact,
    from_file,
    in_duckdb,
    store,
)
from tests.support import files_here, findings, numbers, python, refusal

SMALL = TABLE[:2000]
URL = "postgres://ann:hunter%402@127.0.0.1/risk?token=abcdef123"


def test_a_small_table_gives_the_numbers_of_its_file_and_a_command_that_works():
    with duckdb.connect("scores.duckdb") as connection:
        connection.execute("CREATE SCHEMA risk; USE risk")
        for name, frame in a_table_each(SMALL).items():
            store(connection, name, frame)
            frame.to_parquet(f"{name}.parquet", index=False)
    options = {"cost": "1:9", **QUICK}
    database = f"duckdb://{Path('scores.duckdb').absolute()}"
    result = compare_files(["risk.old", "risk.new"], database=database, **options)
    assert list(result.outcomes) == ["new"]
    assert numbers(result) == numbers(compare_files(["old.parquet", "new.parquet"], **options))
    assert "sampled" not in findings(result)

    command = result.report.sections.record.command
    assert str(Path.cwd()) not in str(result.to_dict())
    assert cli.main([*shlex.split(command)[1:], "-o", "again.json"]) == 0
    assert numbers(load("again.json")) == numbers(result)


def test_small_tables_may_be_the_arms_of_a_trial():
    old, new = (
        TABLE[["id", "label", name]][rows].rename(columns={name: "score"})
        for name, rows in ((OLD, slice(2000)), (NEW, slice(2000, 4000)))
    )
    result = compare_table(in_duckdb(old=old, new=new), unpaired=True, **QUICK)
    assert (result.verdict.data.unpaired, result.verdict.data.rows) == (True, 4000)


def test_hostile_names_stay_names_and_the_database_stays_as_it_was():
    name, column = 'x"; DROP TABLE kept; --', "a\"b'); DROP TABLE kept; --"
    frame = TABLE.rename(columns={NEW: column}).assign(part=column)
    with duckdb.connect("scores.duckdb") as connection:
        store(connection, name, frame)
        store(connection, "kept", SMALL)
    before = Path("scores.duckdb").read_bytes()
    options = {"score": [OLD, column], "where": {"part": column}, "slice": "part", **QUICK}
    result = compare_files(name, database="duckdb://scores.duckdb", fetch=FETCH, **options)
    assert result.outcomes == {column: "better"}
    assert Path("scores.duckdb").read_bytes() == before


def test_every_query_only_reads_and_compiles_for_other_engines(monkeypatch):
    queries, fetch = [], Engine.fetch
    monkeypatch.setattr(Engine, "fetch", lambda self, q: queries.append(q) or fetch(self, q))
    frames = a_table_each()
    frames["old"] = frames["old"].assign(region="north", customer=TABLE.id // 20)
    options = {"threshold": 0.3, "slice": "region", "cluster": "customer", **QUICK}
    compare_table(in_duckdb(**frames), fetch=FETCH, **options)
    assert len(queries) > 10
    for dialect in ("bigquery", "snowflake"):
        assert all(ibis.to_sql(q, dialect=dialect).startswith(("SELECT", "WITH")) for q in queries)


def test_parquet_too_large_for_memory_is_sampled_by_itself(monkeypatch):
    whole, paths = from_file(budget="2%"), {"old": "old[1].parquet", "new": "new"}
    old, new = a_table_each().values()
    old.to_parquet(paths["old"], index=False)
    old[:99].to_parquet("old1.parquet", index=False)  # which the name matches as a pattern
    new.assign(part=new.id % 2).to_parquet("new", partition_cols="part", index=False)
    monkeypatch.setattr(capacity, "BYTES_PER_ROW", capacity.free_bytes() // (2 * FETCH))
    monkeypatch.setattr(reading, "MOST_FETCHED", FETCH)
    result = compare_files(paths, budget="2%", **QUICK)
    assert "sampled" in findings(result)
    assert_exact(result, whole)


def test_a_plain_run_does_not_import_ibis():
    SMALL.to_parquet("scores.parquet")
    code = "import comparer, sys; comparer.compare_files('scores.parquet'); print(*sys.modules)"
    modules = python(code).stdout.split()
    assert "comparer.inputs.database.routing" in modules
    assert not {"ibis", "duckdb"} & set(modules)


@pytest.mark.parametrize(
    ("url", "shown"),
    [
        (URL, "postgres://127.0.0.1/risk"),
        ("snowflake://ann:a/hunter@2#x@account/db/schema", "snowflake://account/db/schema"),
        ("mssql://server/db;PWD=hunter", "mssql://server/db"),
        ("duckdb://md:db?motherduck_token=hunter", "duckdb://md:db"),
        ("trino://host?user=a@b&password=hunter", "trino://***"),
        ("postgres://ann:hunter?=@host/db", "postgres://***"),
        ("duckdb:///home/ann/scores.duckdb", "duckdb://scores.duckdb"),
    ],
)
def test_a_url_is_shown_without_its_secrets(url, shown):
    assert redacted(url) == shown
    if "hunter" in url:
        assert "hunter" not in scrubbed(f"{url} failed: invalid port 'hunter'", url)


def test_no_secret_reaches_a_report_or_an_error(monkeypatch, capsys):
    def connect(url):
        return in_duckdb(scores=SMALL)["scores"].get_backend()

    def refuse(*_):
        raise ConnectionError("password hunter@2 and token abcdef123 were refused\nat line 3")

    def run():
        code = cli.main(["scores", "--database", URL, "--resamples=100", "-or.json", "-or.md"])
        return code, "".join(capsys.readouterr())

    monkeypatch.setattr(ibis, "connect", connect)
    code, printed = run()
    written = printed + "".join(Path(name).read_text() for name in files_here())
    assert (code, "--database postgres://127.0.0.1/risk" in written) == (0, True)
    assert not any(secret in written for secret in ("hunter", "abcdef"))

    for broken, problem in ((ibis.backends.duckdb.Backend, "to_pyarrow"), (ibis, "connect")):
        monkeypatch.setattr(broken, problem, refuse)
        code, printed = run()
        assert (code, printed.count("\n")) == (2, 1)
        assert "password ***@*** and token *** were refused. Check" in printed


def test_a_pickle_holds_no_login():
    with duckdb.connect("scores.duckdb") as connection:
        store(connection, "scores", SMALL)
    result = compare_files("scores", database="duckdb://scores.duckdb?password=hunter", **QUICK)
    assert b"hunter" not in pickle.dumps(result)


def test_wrong_places_are_named_and_nothing_is_created():
    assert "cannot connect" in refusal("t", database="duckdb://absent.duckdb")
    assert "no such file" in refusal("t", database="sqlite://absent.db")
    assert "takes a URL" in refusal("t", database="host=db password=hunter")
    assert not files_here()
    duckdb.connect("empty.duckdb").close()
    assert "cannot open the table 't'" in refusal("t", database="duckdb://empty.duckdb")
    assert "For columns in memory" in refusal(SMALL, using=compare_table)
