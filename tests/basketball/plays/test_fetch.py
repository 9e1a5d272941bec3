import gzip
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from basketball.plays import replies
from basketball.plays.replies import GAME_ID, answer, encoded, summary

from whodunk.basketball.plays import client
from whodunk.basketball.plays.fetch import fetch_game
from whodunk.basketball.plays.load import load_shots
from whodunk.basketball.plays.source import parse_game_id
from whodunk.errors import UserError
from whodunk.io.sheets.cells import is_game_id

SUMMARY, CDN, PAGE = "/nba/summary", "/core/nba/playbyplay", "/nba/game/"
WHOLE = encoded(summary())


def hang_up(handler):
    handler.connection.close()


def trickle(handler):
    answer("", Content_Length=10_000)(handler)
    for _ in range(200):
        handler.wfile.write(b" ")
        time.sleep(0.02)


def saved(settings):
    return [path.name for path in settings.saved.iterdir() if path.name != ".turn"]


def test_the_reply_is_kept_as_it_came_and_fetched_again_only_when_asked(espn, settings):
    later = encoded(summary(note="corrected"))
    espn.routes = {SUMMARY: [answer(WHOLE), answer(later)]}
    assert len(load_shots(GAME_ID, settings=settings)) == 2
    assert fetch_game(GAME_ID, settings).read_bytes() == WHOLE
    assert espn.asked == [f"/apis/site/v2/sports/basketball/nba/summary?event={GAME_ID}"]
    assert espn.agents[0].startswith("python-requests/")
    assert fetch_game(GAME_ID, settings, refresh=True).read_bytes() == later


def test_a_failed_refresh_keeps_the_saved_reply(espn, settings):
    espn.routes = {SUMMARY: [answer(WHOLE), answer("", 403)]}
    path = fetch_game(GAME_ID, settings)
    with pytest.raises(UserError):
        fetch_game(GAME_ID, settings, refresh=True)
    assert path.read_bytes() == WHOLE


def test_a_compressed_reply(espn, settings):
    espn.routes = {SUMMARY: [answer(gzip.compress(WHOLE), Content_Encoding="gzip")]}
    assert fetch_game(GAME_ID, settings).read_bytes() == WHOLE


TRANSIENT = {
    "HTTP 429": answer("", 429),
    "HTTP 500": answer("", 500),
    "HTTP 503": answer("", 503),
    "cut off": answer(WHOLE[:100], Content_Length=len(WHOLE)),
    "no connection": hang_up,
}
LASTING = {
    "HTTP 403": answer("", 403),
    "HTTP 202": answer("<html>Checking your browser</html>", 202),
    "challenge page": answer("<html>Checking your browser</html>"),
    "redirected to the scoreboard": answer("", 302, Location="/nba/scoreboard"),
    "cut off, damaged": answer(WHOLE[:100]),
    "has no plays": answer(summary(plays=[])),
    "stop before the end": answer(summary(plays=[replies.play()])),
    "not about game": answer(summary(header=summary()["header"] | {"id": "5"})),
    "error 500": answer({"code": 500}),
}


@pytest.mark.parametrize("fault", TRANSIENT)
def test_a_passing_fault_is_retried(espn, settings, fault):
    espn.routes = {SUMMARY: [TRANSIENT[fault], TRANSIENT[fault], answer(WHOLE)]}
    assert fetch_game(GAME_ID, settings).read_bytes() == WHOLE
    assert len(espn.asked) == 3


@pytest.mark.parametrize("fault", [*TRANSIENT, *LASTING])
def test_a_fault_everywhere_is_named_and_nothing_is_saved(espn, settings, fault):
    espn.routes = {"scoreboard": [answer("<html></html>")], "/": [(TRANSIENT | LASTING)[fault]]}
    with pytest.raises(UserError, match=f"(?s)game {GAME_ID}.*{fault}.*Try again later"):
        fetch_game(GAME_ID, settings)
    assert saved(settings) == []
    assert sum(SUMMARY in path for path in espn.asked) == (3 if fault in TRANSIENT else 1)


@pytest.mark.parametrize("fault", [*TRANSIENT, *LASTING])
def test_the_cdn_stands_in_for_the_summary(espn, settings, fault):
    espn.routes = {SUMMARY: [(TRANSIENT | LASTING)[fault]], CDN: [answer(replies.cdn())]}
    assert fetch_game(GAME_ID, settings).read_bytes() == encoded(replies.cdn())


def test_the_page_stands_in_for_both(espn, settings):
    espn.routes = {
        "warriors-cavaliers": [answer(replies.page())],
        SUMMARY: [answer("", 403)],
        PAGE: [answer("", 301, Location=f"/nba/game/_/gameId/{GAME_ID}/warriors-cavaliers")],
    }
    assert list(load_shots(GAME_ID, settings=settings).action) == ["layup", "three-point"]


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        (summary("STATUS_IN_PROGRESS"), "not over"),
        (summary("STATUS_POSTPONED", plays=[]), "has no plays"),
    ],
)
def test_an_unfinished_game_is_not_saved(espn, settings, reply, message):
    espn.routes = {SUMMARY: [answer(reply)]}
    with pytest.raises(UserError, match=message):
        fetch_game(GAME_ID, settings)
    assert saved(settings) == []


def test_an_id_is_sought_in_every_league_and_a_url_in_its_own(espn, settings):
    with pytest.raises(UserError, match=f"no basketball game {GAME_ID}.*404"):
        fetch_game(GAME_ID, settings)
    assert (len(espn.asked), saved(settings)) == (4, [])
    espn.routes = {"/womens-college-basketball/summary": [answer(WHOLE)]}
    assert fetch_game(GAME_ID, settings).read_bytes() == WHOLE
    espn.asked.clear()
    url = f"https://www.espn.com/womens-college-basketball/game/_/gameId/{GAME_ID}"
    fetch_game(url, settings, refresh=True)
    assert len(espn.asked) == 1


def test_waits_double_and_obey_retry_after(espn, settings, monkeypatch):
    waits = []
    monkeypatch.setattr(client.time, "sleep", waits.append)
    espn.routes = {"/": [answer("", 500), answer("", 500), answer("", 429, Retry_After=30)]}
    patient = settings.model_copy(update={"backoff_s": 2, "retries": 4, "interval_s": 1})
    with pytest.raises(UserError, match="429"):
        client.download(espn.url, patient)
    assert waits == [1, 2, 1, 4, 1, 30, 1, 30, 1]


def test_a_demand_to_wait_an_hour_ends_the_tries(espn, settings):
    espn.routes = {"/": [answer("", 429, Retry_After=3600)]}
    with pytest.raises(UserError, match="tries: 1"):
        client.download(espn.url, settings)


def test_parallel_jobs_take_turns(espn, settings):
    espn.routes = {"/": [answer("ok")]}
    polite = settings.model_copy(update={"interval_s": 0.1})
    start = time.monotonic()
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(client.download, [espn.url] * 3, [polite] * 3)) == [b"ok"] * 3
    assert time.monotonic() - start >= 0.3


@pytest.mark.parametrize("slow", [trickle, lambda handler: time.sleep(1)])
def test_a_slow_reply_times_out(espn, settings, slow):
    espn.routes = {"/": [slow]}
    with pytest.raises(UserError, match=r"within 0.1 s"):
        client.download(espn.url, settings.model_copy(update={"timeout_s": 0.1, "retries": 0}))


def test_the_size_limit_counts_unpacked_bytes(espn, settings):
    packed = gzip.compress(bytes(client.MAX_REPLY_BYTES + 1), compresslevel=1)
    espn.routes = {"/": [answer(packed, Content_Encoding="gzip")]}
    with pytest.raises(UserError, match="limit of 20 MB"):
        client.download(espn.url, settings)


@pytest.mark.parametrize(
    ("url", "league"),
    [
        ("https://www.espn.com/nba/game/_/gameId/42/raptors-magic", "nba"),
        ("espn.com/wnba/playbyplay?gameId=42", "wnba"),
        ("https://cdn.espn.com/core/nba/playbyplay?xhr=1&gameId=42", "nba"),
        ("https://site.api.espn.com/apis/site/v2/sports/basketball/wnba/summary?event=42", "wnba"),
    ],
)
def test_urls_name_the_game_and_its_league(url, league):
    assert is_game_id(url)
    assert parse_game_id(url) == ("42", (league,))


def test_other_urls_are_refused_and_other_names_are_files():
    assert not is_game_id("42.json")
    assert not is_game_id("espn/42")
    for url in ("https://www.espn.com/nfl/game/_/gameId/42", "https://espn.com/nba/player/_/id/42"):
        with pytest.raises(UserError, match="Give the game id"):
            parse_game_id(url)
