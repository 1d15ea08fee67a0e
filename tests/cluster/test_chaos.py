"""A short storm. `just chaos` runs a long one."""

import pytest

from tests.cluster.chaos.caller import WAYS
from tests.cluster.chaos.storm import Storm


@pytest.mark.timeout(900)
async def test_every_promise_holds_through_each_kind_of_fault(postgres, database, tmp_path, monkeypatch):
    # Five processes start at once, which takes long on a busy machine.
    monkeypatch.setattr("tests.support.server.PATIENCE", 300)
    storm = Storm(postgres, database, tmp_path, seed=8)
    await storm.run(flows=42)
    assert storm.problems == []
    assert storm.counts["flows settled"] == 42
    assert storm.counts["payments made"] > 10
    assert [storm.counts[f"direct calls: {way}"] for way in WAYS] == [7, 7, 7]
    assert storm.counts["customers restored"] == 6
    assert storm.counts["remote flows settled"] == 21
    assert storm.counts["remote flows with a cut turn"]
    for case in ("payments under a permission", "repeats: left", "repeats: in doubt", "repeats: equal"):
        assert storm.counts[case], case
