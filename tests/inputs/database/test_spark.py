"""The same paths on a real Spark. `make test-spark` runs these."""

import numpy as np
import pandas as pd
import pytest

from comparer import compare_files, compare_table
from tests.inputs.database.example import (
    FETCH,
    NEW,
    OLD,
    QUICK,
    ROWS,
    TABLE,
    a_table_each,
    assert_exact,
    from_file,
)
from tests.inputs.database.spark_session import local_spark
from tests.support import findings, numbers, refusal

pytestmark = [pytest.mark.spark, pytest.mark.filterwarnings("ignore::ResourceWarning")]


@pytest.fixture(scope="module")
def spark(tmp_path_factory):
    session = local_spark(tmp_path_factory.mktemp("warehouse"))
    yield session
    session.stop()


@pytest.fixture
def frame_of(spark, tmp_path):
    def stored(frame, name="scores"):
        frame.to_parquet(path := tmp_path / f"{name}.parquet", index=False, coerce_timestamps="us")
        return spark.read.parquet(str(path))

    return stored


def test_a_sampled_frame_has_exact_counts_and_leaves_the_session_as_it_was(spark, frame_of):
    rng = np.random.default_rng(0)
    frame = TABLE.astype({OLD: "float32"}).assign(
        region=rng.choice(np.array(["north", "it's `south`\\", None]), ROWS),
        seen=pd.Timestamp("2026-01-01") + pd.to_timedelta(rng.integers(99, size=ROWS), "h"),
        customer=rng.integers(9000, size=ROWS),
        weight=rng.integers(1, 4, ROWS),
    )
    options = {"guard": "region", "period": "seen", "cluster": "customer", "weight": "weight"}
    options["threshold"] = 0.3
    spark.conf.set("spark.sql.session.timeZone", "Asia/Tokyo")
    ours = compare_table(frame_of(frame), fetch=FETCH, **QUICK | options)
    assert spark.conf.get("spark.sql.session.timeZone") == "Asia/Tokyo"
    assert not spark.catalog.listTables()
    assert findings(ours)["sampled"].message.startswith("Spark counted all 30,000 rows")
    whole = from_file(frame, **options)
    assert_exact(ours, whole)
    assert ours.outcomes == whole.outcomes


def test_a_frame_for_each_model_is_joined_and_checked(frame_of):
    old, new = a_table_each(TABLE.assign(id=TABLE.id - 2**60)).values()
    new = new.assign(score=new.score.mask(new.index % 40 == 0))[5:]
    frames = {"old": frame_of(old, "old"), "new": frame_of(new, "new")}
    options = {"budget": "3%", "missing": "drop", **QUICK}
    ours = compare_table(frames, fetch=FETCH, **options)
    assert_exact(ours, compare_files(["old.parquet", "new.parquet"], **options))
    frames["new"] = frames["new"].union(frames["new"].limit(1))
    assert "ids repeat" in refusal(frames, using=compare_table, fetch=FETCH)


def test_a_small_table_by_name_or_with_vectors_gives_the_numbers_of_its_file(spark, frame_of):
    from pyspark.ml.functions import array_to_vector
    from pyspark.sql.functions import array, col

    expected = numbers(from_file(TABLE[:2000]))
    frame = frame_of(TABLE[:2000])
    frame.createTempView("small")
    assert numbers(compare_files("small", database="pyspark://", **QUICK)) == expected
    spark.catalog.dropTempView("small")
    vectors = frame.withColumn(NEW, array_to_vector(array(1 - col(NEW), col(NEW))))
    assert numbers(compare_table(vectors, **QUICK)) == expected
