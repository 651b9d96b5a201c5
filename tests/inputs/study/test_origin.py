"""What reading tells the analysis to doubt."""

import pytest

from tests.inputs.example import IDS, LABELS, NEW, OLD, SHUFFLE, both, frame, save, study


@pytest.mark.parametrize(
    ("shared", "options", "is_unchecked"),
    [
        ({}, {}, True),
        ({"row": IDS - 1000, "day": IDS // 60}, {}, True),
        ({}, {"id": "none"}, False),
        ({"label": LABELS}, {}, False),
        ({"age": SHUFFLE % 50}, {}, False),
        ({"id": IDS}, {}, False),
    ],
)
def test_pairing_is_unchecked_where_nothing_confirms_it(shared, options, is_unchecked):
    old = save("old.csv", {"label": LABELS, "score": OLD, **shared})
    new = save("new.csv", {"score": NEW, **shared})
    assert study([old, new], **options).origin.pairing_unchecked == is_unchecked


def test_a_possible_cluster_in_any_file_until_the_user_says_none():
    files = [save("old.csv", frame(OLD)), save("new.csv", frame(NEW).assign(patient=IDS // 3))]
    suspected = study(files).folds[0].cases.possible_clusters["patient"]
    assert suspected.tolist() == study(files, cluster="patient").folds[0].cases.units.tolist()
    independent = study(files, cluster="none")
    assert (independent.clustered, independent.folds[0].cases.possible_clusters) == (False, {})


def test_a_column_named_as_slice_and_guard_is_a_guard():
    files = both(lambda s: frame(s).assign(site=IDS % 2))
    cases = study(files, slice="Site", guard="site").folds[0].cases
    assert (list(cases.guards), cases.slices) == (["site"], {})
