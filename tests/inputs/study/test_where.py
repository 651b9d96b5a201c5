import numpy as np
import pandas as pd
import pytest

from tests.inputs.example import (
    IDS,
    LABELS,
    NEW,
    OLD,
    SHUFFLE,
    both,
    frame,
    holds_example,
    save,
    study,
)
from tests.support import refusal

SPLIT = np.array(["train", "test", "dev"])[IDS % 3]
TEST = SPLIT == "test"


def test_rows_left_out_may_be_faulty():
    files = both(lambda s: frame(np.where(TEST, s, np.nan)).assign(split=SPLIT))
    assert holds_example(study(files, where="split=Test"), TEST)


def test_values_of_one_column_are_alternatives_and_columns_must_all_match():
    files = both(lambda s: frame(s).assign(split=SPLIT, odd=IDS % 2 * 1.0))
    found = study(files, where={"split": ["test", "dev"], "odd": 1})
    assert holds_example(found, (SPLIT != "train") & (IDS % 2 == 1))


@pytest.mark.parametrize("scored", [SHUFFLE, np.flatnonzero(TEST)])
def test_the_column_may_be_in_one_file(scored):
    files = both(lambda s: pd.DataFrame({"id": IDS, "score": s}).iloc[scored])
    truth = save("truth.csv", {"id": IDS, "label": LABELS, "split": SPLIT})
    assert holds_example(study(files, labels=truth, where="split=test"), TEST)


def test_without_ids_the_same_positions_are_kept():
    old = save("old.csv", {"label": LABELS, "score": OLD, "split": SPLIT})
    assert holds_example(study([old, save("new.csv", {"score": NEW})], where="split=test"), TEST)


def test_a_value_that_no_row_has():
    files = both(lambda s: frame(s).assign(split=SPLIT))
    assert "--where names 'val', but it holds 'dev', 'test'" in refusal(files, where="split=val")
    assert "takes COL=VALUE" in refusal(files, where="split")
