import numpy as np
import pytest

from comparer import compare
from comparer.document import build_report
from tests.support import simulate


def test_no_section_is_computed_until_asked_for(monkeypatch):
    monkeypatch.setattr(build_report, "slices", lambda *_: 1 / 0)
    result = compare(*simulate(), slice=np.arange(2000) % 2)
    assert result.recommended == "new"
    assert len(result.to_frame()) == 6
    with pytest.raises(ZeroDivisionError):
        result.to_dict()
