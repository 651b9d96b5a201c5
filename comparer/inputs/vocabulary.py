"""What people call their columns, and how they spell cells."""

import re
from functools import lru_cache

MISSING = {"", "na", "n/a", "nan", "-nan", "null", "none", "nil", "<na>", "?", "-", ".", "\\n"} | {
    "#n/a",
    "#value!",
    "#div/0!",
    "#ref!",
    "#num!",
    "#name?",
}
LABEL_PAIRS = (("0", "1"), ("-1", "1"), ("false", "true"), ("no", "yes"))
USUAL_LABELS = {label for pair in LABEL_PAIRS for label in pair}
NUMBER_LIKE = re.compile(
    r"[\[(]?\s*[-+−]?(inf(inity)?|[.,]?\d[\d.,\s'’e+-]*%?)\s*[\])]?", re.IGNORECASE
)


def _set(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Whole names.
TRUTHS = _set(
    "y_true ytrue true_y truth ground_truth groundtruth gt gold actual actuals observed obs target"
    " targets outcome y_test y_val y_actual true_label true_labels true_class actual_label"
    " actual_class gold_label label_true target_label true"
)
MAYBE_TRUTHS = _set("label labels class y")
IDS = _set("id ids uuid guid key row_id")
INDEXES = _set("unnamed_0 index_level_0 index idx row row_number rownames inst") | {""}
MODEL_COLUMNS = _set("model model_name model_id model_version method classifier algorithm")
CONFIDENCES = _set("confidence conf prediction_score")
SEEDS = _set("seed seeds random_seed random_state train_seed training_seed model_seed rng_seed")
FOLDS = _set("cv cv_cycle cv_split cv_iter cv_round cv_repeat cv_id cv_idx cv_index cv_no")
# Folds if they are numbered, and not if they say train or test.
SPLITS = _set("split splits split_id split_idx split_index split_no resample")
NUMBERED_SPLIT = re.compile(r"(split|resample|cv)?[ _-]?\d{1,3}")
WEIGHTS = _set("weight weights sample_weight sample_weights sampling_weight")

# Words within a name.
SCORE_WORDS = _set(
    "score scores prob probs proba probas probability probabilities p p0 p1 yprob yscore logit"
    " logits confidence conf risk propensity likelihood"
)
PREDICTION_WORDS = _set(
    "pred preds predict predicted prediction predictions ypred yhat hat output decision flag"
    " flagged"
)
REFERENCE_WORDS = _set("prod production current champion incumbent baseline reference old")
CANDIDATE_WORDS = _set("candidate cand challenger new")
LOGIT_WORDS = _set("logit logits")
FOLD_WORDS = _set("fold folds kfold")
ABOUT_FOLDS = FOLD_WORDS | _set("cv k id idx index no nr num number test val valid outer inner")
ID_WORDS = _set("id uuid guid key")
CLUSTER_WORDS = _set(
    "customer client user patient subject account device member session card household merchant"
    " person participant cluster speaker author hospital site store"
)
CODE_WORDS = (CLUSTER_WORDS | ID_WORDS) | _set(
    "code no nr zip postcode mcc region state county country district city branch shop clinic ward"
    " centre center team queue channel product category type class group segment date day week"
    " month year hour fold"
)
MEASURE_WORDS = _set(
    "age amount balance income price limit tenure length size weight height count duration days"
    " months years score"
)
OTHER_WORDS = CLUSTER_WORDS | _set(
    "fold split cv seed repeat epoch date time timestamp day week month year period hour age"
    " amount price weight weights w count rank threshold error correct loss latency"
)


@lru_cache(maxsize=4096)
def words(name: str) -> tuple[str, ...]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)
    return tuple(re.findall(r"[^\W_]+", spaced.casefold()))


def plain(name: str) -> str:
    return "_".join(words(name))


def has_word(name: str, vocabulary: frozenset[str]) -> bool:
    return not vocabulary.isdisjoint(words(name))


def names_a_role(name: str) -> bool:
    whole = plain(name) in TRUTHS | MAYBE_TRUTHS | IDS
    return whole or plain(name) in SCORE_WORDS | PREDICTION_WORDS


def is_only_about_folds(name: str) -> bool:
    """As cv_fold is, and skin_fold is not."""
    return has_word(name, FOLD_WORDS) and set(words(name)) <= ABOUT_FOLDS
