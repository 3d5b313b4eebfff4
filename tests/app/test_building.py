import time

import pytest

from vrguide.app.building import helped
from vrguide.app.loading import find_site
from vrguide.app.models import needs_building


@pytest.mark.slow
def test_a_second_process_builds_the_guide_at_a_first_start(tmp_path, monkeypatch):
    site, _ = find_site(None)
    monkeypatch.setenv("VRGUIDE_CACHE", str(tmp_path))
    monkeypatch.setattr("os.cpu_count", lambda: 2)
    assert needs_building(site, "builtin:warrior")
    assert needs_building(site, "torstein.toml")
    assert not needs_building(site, "builtin:nobody")
    with helped(site):
        until = time.monotonic() + 300
        while needs_building(site, "builtin:warrior") and time.monotonic() < until:
            time.sleep(0.1)
    assert not needs_building(site, "builtin:warrior")
