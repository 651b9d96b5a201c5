from pathlib import Path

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
    read_rightly,
    save,
)
from tests.support import findings, refusal


def names(result):
    return [model.name for model in result.verdict.models]


def yes_no():
    return np.where(LABELS, "Yes", "No")


LAYOUTS = {
    "no id": lambda s: {"y_true": LABELS, "y_score": s},
    "predicted class too": lambda s: {"y_true": LABELS, "y_pred": (s > 0.5) * 1, "y_prob": s},
    "other columns": lambda s: {"batch": IDS % 5, "age": IDS / 7, "target": LABELS, "proba": s},
    "unknown names": lambda s: {"is_fraud": LABELS, "gbm": s},
    "p0, p1": lambda s: {"label": LABELS, "p0": 1 - s, "p1": s},
    "prob_1, prob_0": lambda s: {"label": LABELS, "prob_1": s, "prob_0": 1 - s},
    "tidymodels": lambda s: {".pred_no": 1 - s, ".pred_yes": s, "truth": yes_no()},
    "caret": lambda s: {"obs": yes_no(), "Yes": s, "No": 1 - s},
    "list of one": lambda s: {"label": LABELS, "score": [[float(each)] for each in s]},
    "list of two": lambda s: {"label": LABELS, "probability": [f"[{1 - x:.4f} {x}]" for x in s]},
    "-1 and 1": lambda s: {"label": 2 * LABELS - 1, "score": s},
    "0.0 and 1.0": lambda s: {"label": LABELS * 1.0, "score": s},
    "true and false": lambda s: {"label": LABELS == 1, "score": s},
    "mixed case": lambda s: {"label": np.where(IDS % 2, yes_no(), np.char.upper(yes_no())), "p": s},
}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("index", [False, True])
def test_common_layouts_need_no_option(layout, index):
    assert names(read_rightly(both(LAYOUTS[layout], index=index))) == ["old", "new"]


def test_rs_row_names():
    for name, scores in (("old", OLD), ("new", NEW)):
        rows = [f'"{at + 1}" {y} {s}' for at, (y, s) in enumerate(zip(LABELS, scores, strict=True))]
        Path(f"{name}.txt").write_text("\n".join(['"label" "score"', *rows]))
    read_rightly(["old.txt", "new.txt"])


def test_a_wide_file():
    wide = save("all.csv", {"label": LABELS, "v1": OLD, "v2": NEW}, index=True)
    assert names(read_rightly(wide)) == ["v1", "v2"]


def test_a_wide_file_with_other_numbers_asks_which_are_scores():
    wide = save("all.csv", {"label": LABELS, "v2": NEW, "income": IDS * 1.5, "v1": OLD})
    assert "'v2', 'income' and 'v1' are scores. Name each with --score" in refusal(wide)
    assert names(read_rightly(wide, score=["v1", "v2"])) == ["v1", "v2"]


@pytest.mark.parametrize(
    "headings", [("usage", "old_score", "new_score"), ("focal_loss", "a", "b")]
)
def test_a_column_that_may_or_may_not_be_a_model_is_asked_about(headings):
    columns = dict(zip(headings, (OLD * NEW, OLD, NEW), strict=True))
    assert "Name each with --score" in refusal(save("all.csv", {"label": LABELS, **columns}))


@pytest.mark.parametrize(("column", "options"), [("model", {}), ("run", {"model_column": "run"})])
def test_a_long_file(column, options):
    parts = [frame(OLD).assign(**{column: "z"}), frame(NEW).iloc[SHUFFLE].assign(**{column: "a"})]
    assert names(read_rightly(save("long.csv", pd.concat(parts)), **options)) == ["z", "a"]


def test_labels_and_other_columns_in_a_file_of_their_own():
    truth = pd.DataFrame({"id": IDS, "label": LABELS, "site": IDS % 2}).iloc[SHUFFLE]
    files = both(lambda s: {"id": IDS, "score": s})
    result = read_rightly(files, labels=save("truth.csv", truth), slice="site")
    assert result.report.sections.slices[0].slices[0].positives == LABELS[IDS % 2 == 0].sum()


def test_submissions_that_head_their_scores_with_the_labels_name():
    files = both(lambda s: {"id": IDS, "target": s})
    read_rightly(files, labels=save("solution.csv", {"id": IDS, "target": LABELS}))


def test_bare_columns_of_scores_with_a_bare_column_of_labels():
    files = both(lambda s: {"score": s}, header=False)
    result = read_rightly(files, labels=save("y.txt", {"y": LABELS}, header=False), id="none")
    assert "paired_by_position" in findings(result)


def test_a_compound_id():
    def table(scores):
        return pd.DataFrame({"shop": IDS // 11, "till": IDS % 11, "label": LABELS, "score": scores})

    files = [save("old.csv", table(OLD)), save("new.csv", table(NEW).iloc[SHUFFLE])]
    read_rightly(files, id=["shop", "till"])
    assert "another order" in refusal(files) or "another label" in refusal(files)


def test_scores_named_differently_in_each_file():
    files = [
        save("old.csv", {"id": IDS, "label": LABELS, "p_fraud": OLD}),
        save("new.csv", {"ID": IDS, "xgb": NEW}),
    ]
    result = read_rightly(files)
    assert result.verdict.inputs[1].roles == {"id": "ID", "score": "xgb"}
    assert set(result.verdict.inputs[1].inferred) == {"id", "score"}
    assert read_rightly(files, score=["p_fraud", "xgb"]).verdict.inputs[1].inferred == ["id"]


def test_folders_name_models_whose_files_are_named_alike():
    for folder, scores in (("run 1", OLD), ("run 2", NEW)):
        Path(folder).mkdir()
        save(f"{folder}/predictions.csv", frame(scores))
    files = ["run 1/predictions.csv", "run 2/predictions.csv"]
    assert names(read_rightly(files)) == ["run 1", "run 2"]
    assert names(read_rightly([f"prod={files[0]}", f"next={files[1]}"])) == ["prod", "next"]


@pytest.mark.parametrize(("negative", "positive"), [("ok", "fraud"), (1, 2), ("no", "maybe")])
def test_any_other_labels_need_the_positive_named(negative, positive):
    files = both(lambda s: {"label": np.where(LABELS, positive, negative), "score": s})
    message = refusal(files)
    assert all(word in message for word in (f"'{negative}'", f"'{positive}'", "--positive"))
    read_rightly(files, positive=positive)


def test_the_column_for_a_named_positive_class():
    labels = np.where(LABELS, "bad", "good")
    read_rightly(both(lambda s: {"class": labels, "p_good": 1 - s, "p_bad": s}), positive="bad")
    flipped = both(lambda s: {"label": 1 - LABELS, "p0": s, "p1": 1 - s})
    read_rightly(flipped, positive=0)


def test_two_plausible_scores_are_listed():
    message = refusal(both(lambda s: {"label": LABELS, "score": s, "prob": s**2}))
    assert "'score' and 'prob' is the score. Name it with --score" in message
