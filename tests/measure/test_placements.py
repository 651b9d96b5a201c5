import numpy as np
import pytest

from tests.support import review_of, simulate, study_of

ROWS, IN_GROUP = 900, 300


def with_mistakes(rows):
    labels, scores = simulate(ROWS, 0.4, old=2.5, new=2.5)
    scores["new"][rows[labels[rows] == 0]] = 9
    return labels == 1, scores


def noise(labels, scores, in_group=IN_GROUP):
    measurement = review_of(study_of(labels, scores), resamples=40).measurement
    group = [(measurement.folds[0], np.arange(in_group))]
    return measurement.placement_changes("new").noise_of_a_negative(outside=group)


def test_it_is_the_ratio_of_the_two_classes_variances_outside_the_group():
    labels, scores = with_mistakes(np.arange(IN_GROUP, ROWS, 8))
    old, new = (own[labels][:, None] > own[~labels] for own in scores.values())
    changes, is_outside = 1.0 * new - old, np.arange(ROWS) >= IN_GROUP
    of_a_negative, of_a_case = (
        changes.mean(axis)[is_outside[side]].var() for axis, side in ((0, ~labels), (1, labels))
    )
    assert of_a_negative > 3 * of_a_case
    assert noise(labels, scores) == pytest.approx(of_a_negative / of_a_case, rel=1e-4)


def test_a_groups_own_mistakes_do_not_excuse_it():
    assert noise(*with_mistakes(np.arange(0, IN_GROUP, 4))) < 1.5


def test_without_other_rows_a_negative_varies_as_a_case_does():
    assert noise(*with_mistakes(np.arange(0, ROWS, 8)), in_group=ROWS) == 1
