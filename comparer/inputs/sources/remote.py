"""Files and folders in a bucket, copied once to a temporary folder and read from there."""

import os
import re
import shutil
import tempfile
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta
from pathlib import Path, PurePosixPath
from typing import Any

from comparer.errors import ComparerError
from comparer.inputs.sources.folders import TABLE_LOGS, holds_removed_rows
from comparer.inputs.study.study import Study
from comparer.options.model_files import REMOTE
from comparer.options.settings import Settings


def url_of(path: Path) -> str | None:
    if not (found := REMOTE.match(path.as_posix())):
        return None
    scheme, rest = found.groups()
    if re.search(r"^[^/]*[:@]|\?", rest):
        raise ComparerError(
            f"A {scheme}:// path takes a bucket and a key, with no login, options or pattern. "
            "Credentials, the region and the endpoint come from the environment."
        )
    return f"{scheme}://{rest}"


def read_with_copies(settings: Settings, read: Callable[[Settings], Study]) -> Study:
    """Messages and the record name the URLs, not the copies."""
    paths = [model.path for model in settings.models] + list(filter(None, [settings.labels]))
    urls = {path: url for path in paths if (url := url_of(path))}
    if not urls:
        return read(settings)
    with tempfile.TemporaryDirectory() as scratch:
        copies = {path: _copy(url, Path(scratch)) for path, url in urls.items()}
        local = replace(
            settings,
            models=tuple(replace(m, path=copies.get(m.path, m.path)) for m in settings.models),
            labels=settings.labels and copies.get(settings.labels, settings.labels),
        )
        try:
            study = read(local)
        except ComparerError as error:
            message = str(error)
            for path, copy in copies.items():
                message = message.replace(str(copy), urls[path])
            raise ComparerError(message) from None
    records = study.origin.inputs
    for at, path in enumerate(paths):
        records[at] = replace(records[at], file=urls.get(path, records[at].file))
    return study


def _copy(url: str, scratch: Path) -> Path:
    import pyarrow as pa
    import pyarrow.fs

    scheme, _, key = url.partition("://")
    try:
        system = _file_system(scheme, key.partition("/")[0])
        found = system.get_file_info(key)
        if found.type == pyarrow.fs.FileType.NotFound:
            raise ComparerError(f"{url}: no such file or folder. Check the path.")
        files = [found]
        if not found.is_file:
            _check_no_log_above(system, key, url)
            listed = system.get_file_info(pyarrow.fs.FileSelector(key, recursive=True))
            files = [each for each in listed if each.is_file]
        if (size := sum(each.size for each in files)) > shutil.disk_usage(scratch).free:
            raise ComparerError(
                f"{url}: no room for a copy of its {size / 2**30:.1f} GiB. Point TMPDIR at a "
                "larger disk, or compare it in its own engine with --database."
            )
        root = scratch / scheme
        for each in files:
            if ".." in PurePosixPath(each.path).parts:
                raise ComparerError(f"{url}: a key holds '..', which no file name can. Rename it.")
            (root / each.path).parent.mkdir(parents=True, exist_ok=True)
            with (
                system.open_input_stream(each.path, compression=None) as stream,
                (root / each.path).open("wb") as copy,
            ):
                shutil.copyfileobj(stream, copy, 2**24)
    except (OSError, pa.ArrowException) as error:
        cause = str(error).partition("\n")[0].rstrip(".")
        raise ComparerError(
            f"{url}: cannot be read: {cause}. Check the connection, and the credentials in the "
            "environment."
        ) from None
    return root / key


def _file_system(scheme: str, bucket: str) -> Any:
    import pyarrow.fs

    if scheme != "s3":
        # By default it tries for a quarter of an hour.
        return pyarrow.fs.GcsFileSystem(retry_time_limit=timedelta(seconds=30))
    endpoint = os.environ.get("AWS_ENDPOINT_URL_S3") or os.environ.get("AWS_ENDPOINT_URL")
    region = os.environ.get("AWS_REGION") or os.environ.get("AWS_DEFAULT_REGION")
    if not endpoint:
        region = pyarrow.fs.resolve_s3_region(bucket)
    return pyarrow.fs.S3FileSystem(region=region, endpoint_override=endpoint)


def _check_no_log_above(system: Any, key: str, url: str) -> None:
    """A log within the folder is copied with it, and is seen there."""
    import pyarrow.fs

    for level in PurePosixPath(key).parents[:-1]:
        for log, kind in TABLE_LOGS.items():
            with suppress(OSError):  # the user may have no right to look there
                if system.get_file_info(f"{level}/{log}").type != pyarrow.fs.FileType.NotFound:
                    raise holds_removed_rows(url, kind)
