import pytest
from basketball.plays.replies import Espn

from whodunk.basketball.plays.settings import PlaysSettings


@pytest.fixture
def espn(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with Espn() as server:
        yield server
        server.shutdown()


@pytest.fixture
def settings(espn, tmp_path):
    hosts = dict.fromkeys(["api_url", "cdn_url", "page_url"], espn.url)
    return PlaysSettings(saved=tmp_path / "saved", retries=2, backoff_s=0, interval_s=0, **hosts)
