"""Paths in buckets: S3 from a local server, and Google's from a folder that stands in for it."""

import io
from pathlib import Path

import boto3
import pyarrow.fs
import pytest
from moto.server import ThreadedMotoServer

from comparer import compare_files
from tests.inputs.database.example import QUICK, TABLE, a_table_each, from_file
from tests.support import numbers, refusal

SMALL = TABLE[:2000]
ENVIRONMENT = {
    "AWS_ACCESS_KEY_ID": "dummy",
    "AWS_SECRET_ACCESS_KEY": "dummy",
    "AWS_DEFAULT_REGION": "us-east-1",
    "AWS_EC2_METADATA_DISABLED": "true",
    "NO_PROXY": "127.0.0.1",
    "no_proxy": "127.0.0.1",
}


@pytest.fixture
def put(monkeypatch):
    server = ThreadedMotoServer("127.0.0.1", port=0, verbose=False)
    server.start()
    endpoint = f"http://127.0.0.1:{server.get_host_and_port()[1]}"
    for name, value in (ENVIRONMENT | {"AWS_ENDPOINT_URL_S3": endpoint}).items():
        monkeypatch.setenv(name, value)
    client = boto3.client("s3", endpoint_url=endpoint)
    client.create_bucket(Bucket="scores")
    yield lambda key, data: client.upload_fileobj(io.BytesIO(data), "scores", key)
    client.close()
    server.stop()


def test_files_and_folders_in_s3(put):
    old, new = a_table_each(SMALL).values()
    put("day=1/old.csv", old.to_csv(index=False).encode())
    for at, part in enumerate((new[:900], new[900:])):
        put(f"new/part-{at}.parquet", part.to_parquet(index=False))
    urls = ["s3://scores/day=1/old.csv", "s3://scores/new/"]
    Path("folder").mkdir()
    Path("folder/comparer.toml").write_text(f"models = {urls}")
    result = compare_files(config="folder/comparer.toml", **QUICK)
    assert list(result.outcomes) == ["new"]
    assert numbers(result) == numbers(from_file(SMALL))
    assert result.report.sections.record.command.startswith(f"comparer {urls[0]} s3://scores/new ")

    put("bad.csv", b"label,a,b\n1,x,2\n0,1,2\n0,3,4\n")
    assert refusal("s3://scores/bad.csv", score=["a", "b"]).startswith("s3://scores/bad.csv, ")
    assert refusal("s3://scores/absent.csv").startswith("s3://scores/absent.csv: no such file")
    put("delta/_delta_log/0.json", b"{}")
    put("delta/day=1/part.parquet", SMALL.to_parquet())
    for url in ("s3://scores/delta", "s3://scores/delta/day=1"):
        assert refusal(url).startswith(f"{url}: the folder of a Delta table")


def test_gs_paths_go_through_its_file_system(monkeypatch):
    Path("cloud/bucket").mkdir(parents=True)
    SMALL.to_parquet("cloud/bucket/all.parquet", index=False)
    folder = pyarrow.fs.SubTreeFileSystem(
        str(Path("cloud").resolve()), pyarrow.fs.LocalFileSystem()
    )
    monkeypatch.setattr(pyarrow.fs, "GcsFileSystem", lambda **_: folder)
    assert numbers(compare_files("gs://bucket/all.parquet", **QUICK)) == numbers(from_file(SMALL))

    def refuse(**_):
        raise OSError("Permission denied")

    monkeypatch.setattr(pyarrow.fs, "GcsFileSystem", refuse)
    assert "cannot be read: Permission denied. Check" in refusal("gs://bucket/all.parquet")


@pytest.mark.parametrize("url", ["s3://key:hun/ter@scores/a.csv", "s3://scores/a.csv?token=hunter"])
def test_a_login_in_a_path_is_refused_and_not_repeated(url, monkeypatch):
    monkeypatch.setattr("comparer.inputs.sources.remote._file_system", None)
    message = refusal(url)
    assert "Credentials, the region and the endpoint come from the environment" in message
    assert "hun" not in message


@pytest.mark.parametrize(
    "url", ["duckdb://me:hunter@s.duckdb", "old=postgres://db?password=hunter"]
)
def test_a_databases_url_given_for_a_file_is_not_repeated(url):
    message = refusal([url, "new.csv"])
    assert "--database" in message
    assert "hunter" not in message
