import numpy as np
import pytest

from tests.inputs.example import IDS, LABELS, NEW, OLD, both, holds_example, study, study_in_memory
from tests.support import refusal

KINDS = np.where(LABELS, "spam", np.where(IDS % 3, "chat", "news"))


def read(**options):
    return study_in_memory(KINDS, {"old": OLD, "new": NEW}, **options)


@pytest.mark.parametrize("negative", ["rest", ["chat", "News"]])
def test_several_labels_can_be_negative(negative):
    assert holds_example(read(positive="spam", negative=negative))


def test_a_label_that_is_neither_is_missing():
    options = {"positive": "spam", "negative": "chat"}
    assert "'news' is neither positive nor negative" in refusal(using=read, **options)
    assert holds_example(read(missing="drop", **options), KINDS != "news")


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"positive": "spam"}, "--negative"),
        ({"negative": "chat"}, "--negative needs --positive"),
        ({"positive": "spam", "negative": "chats"}, "--negative names 'chats'"),
        ({"positive": "spam", "one_vs_rest": True}, "does not combine with --positive"),
    ],
)
def test_unsettled_classes_are_refused(options, words):
    assert words in refusal(using=read, **options)


def test_the_positive_class_among_three_columns():
    options = {"positive": "spam", "negative": "rest"}
    rest = (1 - NEW) / 2
    scores = {"old": OLD, "new": np.c_[rest, rest, NEW]}
    assert holds_example(study_in_memory(KINDS, scores, **options))
    files = both(
        lambda s: {"label": KINDS, "p_spam": s, "p_news": (1 - s) / 2, "p_chat": (1 - s) / 2}
    )
    assert holds_example(study(files, **options))
