"""Columns that look like the positive class's score, and are not."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from tests.inputs.example import (
    IDS,
    LABELS,
    NEW,
    OLD,
    ROWS,
    against_old,
    as_rows,
    both,
    frame,
    holds_example,
    rows_of,
    save,
    study,
)
from tests.support import refusal


def confident(cut=0.5):
    """The predicted class, and the confidence in it."""
    return cut <= NEW, np.where(cut <= NEW, NEW, 1 - NEW).round(4)


@pytest.mark.parametrize("classes", [("LABEL_1", "LABEL_0"), ("POSITIVE", "NEGATIVE")])
def test_a_pipelines_label_and_score(classes):
    flagged, confidence = confident()
    new = {"id": IDS, "label": np.where(flagged, *classes), "score": confidence}
    files = [save("old.csv", {"id": IDS, "score": OLD}), save("new.csv", new)]
    truth = save("truth.csv", {"id": IDS, "label": LABELS})
    assert "--predicted 'label'" in refusal(files, labels=truth)
    assert holds_example(study(files, labels=truth, predicted="label"))


def test_a_pipelines_label_is_not_taken_for_the_truth():
    flagged, confidence = confident()
    new = {"label": np.where(flagged, "LABEL_1", "LABEL_0"), "score": confidence}
    assert "--predicted" in refusal([save("old.csv", {"score": OLD}), save("new.csv", new)])


def test_fasttexts_confidence_passes_one():
    flagged, confidence = confident()
    confidence[confidence.argmax()] = 1.00001
    lines = [f"__label__{int(y)} {p}" for y, p in zip(flagged, confidence, strict=True)]
    Path("new.txt").write_text("\n".join(lines))
    files = [save("old.csv", {"score": OLD}), "new.txt"]
    truth = save("truth.csv", {"label": LABELS})
    assert "--predicted '1'" in refusal(files, labels=truth)
    expected = as_rows(LABELS, OLD, np.where(flagged, confidence, 1 - confidence))
    assert rows_of(study(files, labels=truth, predicted=1).folds[0]) == expected


@pytest.mark.parametrize("cut", [0.15, 0.5, 0.8])
def test_a_confidence_is_found_at_any_threshold(cut):
    flagged, confidence = confident(cut)
    pycaret = {"id": IDS, "prediction_label": flagged * 1, "prediction_score": confidence}
    assert holds_example(study(against_old(pycaret)))
    files = against_old({"id": IDS, "call": flagged * 1, "sureness": confidence})
    assert "--predicted 'call'" in refusal(files)
    assert holds_example(study(files, predicted="call"))


def test_predicted_leaves_a_plain_score_as_it_is():
    flagged, confidence = confident()
    old = save("old.csv", frame(OLD).assign(call=(OLD > 0.5) * 1))
    new = save("new.csv", {"id": IDS, "call": flagged * 1, "score": confidence})
    assert holds_example(study([old, new], predicted="call"))


@pytest.mark.parametrize("suffix", ["jsonl", "parquet", "csv"])
def test_pairs_of_a_class_and_its_probability(suffix):
    def pairs(p):
        each = [{"label": 1, "prob": p}, {"label": 0, "prob": 1 - p}]
        return sorted(each, key=lambda pair: -pair["prob"])

    records = [
        {"id": i, "predicted_y": int(p > 0.5), "predicted_y_probs": pairs(p)}
        for i, p in zip(IDS.tolist(), NEW.tolist(), strict=True)
    ]
    Path("new.jsonl").write_text("\n".join(map(json.dumps, records)))
    pq.write_table(pa.Table.from_pylist(records), "new.parquet")
    save("new.csv", records)
    assert holds_example(study([save("old.csv", frame(OLD)), f"new.{suffix}"]))


def test_a_hard_class_does_not_stand_in_for_scores_that_cannot_be_read():
    new = {"id": IDS, "predicted": (NEW > 0.5) * 1, "class_probs": [f"yes/{p}" for p in NEW]}
    assert "'predicted' and 'class_probs' is the score" in refusal(against_old(new))


@pytest.mark.parametrize("options", [{}, {"score": "logit_1"}])
def test_two_logits_give_their_difference(options):
    shift = np.random.default_rng(0).normal(size=ROWS).round(4)
    files = both(lambda s: {"label": LABELS, "logit_0": shift, "logit_1": shift + s})
    found = study(files, **options)
    assert holds_example(found)
    assert found.origin.inputs[0].roles["score"] == "logit_1 minus logit_0"


def test_probabilities_of_models_called_logit_are_not_subtracted():
    files = both(lambda s: {"label": LABELS, "logit_0": s / 2, "logit_1": s})
    assert holds_example(study(files, score="logit_1"))


def test_a_spark_vectors_order_is_known_for_0_and_1_only():
    vectors = [{"type": 1, "values": [1 - p, p]} for p in NEW]
    pq.write_table(pa.table({"id": IDS, "probability": vectors}), "new.parquet")
    assert holds_example(study([save("old.csv", frame(OLD)), "new.parquet"]))
    save("old.csv", frame(OLD).assign(label=np.where(LABELS, "yes", "no")))
    assert "nothing says which is for 'yes'" in refusal(["old.csv", "new.parquet"])


@pytest.mark.parametrize("name", ["prod", "rules"])
@pytest.mark.parametrize("kind", [int, bool])
def test_a_model_of_0s_and_1s_does_not_vanish_from_a_wide_file(name, kind):
    wide = save("all.csv", {"label": LABELS, name: (OLD > 0.4).astype(kind), "a": OLD, "b": NEW})
    assert f"which of {name!r}, 'a' and 'b' are scores" in refusal(wide)
    (fold,) = study(wide, score=[name, "a", "b"]).folds
    assert rows_of(fold) == as_rows(LABELS, OLD > 0.4, OLD, NEW)


def test_a_wide_files_predicted_classes_are_no_models():
    columns = {"label": LABELS, "a_prob": OLD, "a_class": (OLD > 0.5) * 1, "b_prob": NEW}
    assert holds_example(study(save("all.csv", columns)))


@pytest.mark.parametrize("code", [-1, -999, 999])
def test_a_code_among_probabilities_means_missing(code):
    files = against_old(frame(np.where(IDS % 10, NEW, code)))
    assert f"line 2, column 'score': {code} among probabilities" in refusal(files)
    assert holds_example(study(files, missing="drop"), IDS % 10 > 0)


def test_minus_one_is_a_score_among_other_negative_ones():
    assert study(against_old(frame(np.where(IDS % 10, 2 * NEW - 1, -1)))).rows == ROWS


@pytest.mark.parametrize("suffix", ["csv", "parquet"])
def test_large_integers_do_not_tie_in_silence(suffix):
    def files(step):
        table = frame(2**60 + step * NEW.argsort().argsort())
        table.to_parquet("new.parquet")
        return [against_old(table)[0], f"new.{suffix}"]

    assert "would tie" in refusal(files(1))
    assert len(set(study(files(2**10)).folds[0].scores["new"][0])) == ROWS


def test_scores_named_as_the_label_is():
    files = both(lambda s: {"id": IDS, "cough": 1 - s / 2, "fever": s})
    truth = save("truth.csv", {"id": IDS, "fever": LABELS, "cough": IDS % 2})
    assert holds_example(study(files, labels=truth, label="fever"))
    assert holds_example(study(files, labels=truth, label="fever", score="fever"))
    files = [save("old.csv", {"fever": LABELS, "p": OLD}), save("new.csv", {"fever": NEW})]
    assert holds_example(study(files, label="fever"))


def test_an_evident_id_is_offered():
    files = both(lambda s: pd.DataFrame({"id": IDS % 5, ".row": IDS, "label": LABELS, "score": s}))
    assert "Is --id '.row' meant?" in refusal(files)
