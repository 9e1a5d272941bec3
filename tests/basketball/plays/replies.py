"""Small replies in each of ESPN's formats, and a loopback server that gives them out."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

GAME_ID = "4001"
TEAMS = {
    "home": {"id": "5", "abbreviation": "CLE", "displayName": "Cleveland Cavaliers"},
    "away": {
        "id": "9",
        "abbreviation": "GS",
        "displayName": "Golden State Warriors",
        "shortDisplayName": "Warriors",
    },
}


def play(number=1, kind="Jump Shot", text="Ann Lee misses shot", team="9", at=None, **fields):
    return {
        "id": f"{GAME_ID}{number}",
        "type": {"text": kind},
        "text": text,
        "period": {"number": 1},
        "clock": {"displayValue": "11:44"},
        "team": {"id": team},
        "shootingPlay": True,
        "scoringPlay": False,
        "homeScore": 0,
        "awayScore": 0,
        **({"coordinate": {"x": at[0], "y": at[1]}} if at else {}),
        **fields,
    }


def plays():
    return [
        play(1, "Running Layup Shot", "Ann Lee makes two point shot", at=(25, 2), scoringPlay=True)
        | {"awayScore": 2, "wallclock": "2024-03-17T22:10:59Z"},
        play(3, "Shooting Foul", "Bo Freeman shooting foul", "5", shootingPlay=False, awayScore=2),
        play(2, "Step Back Jump Shot", "Ann Lee blocks Bo O'Neal 's  shot", "5", (3, 19))
        | {"awayScore": 2, "period": {"number": 5}, "clock": {"displayValue": "53.1"}},
    ]


def competition(status="STATUS_FINAL"):
    scores = {"home": "0", "away": "2"}
    return {
        "competitors": [{"homeAway": s, "team": TEAMS[s], "score": scores[s]} for s in TEAMS],
        "status": {"type": {"name": status}},
    }


def summary(status="STATUS_FINAL", **fields):
    header = {"id": GAME_ID, "league": {"slug": "nba"}, "competitions": [competition(status)]}
    return {"header": header, "plays": plays(), **fields}


def cdn():
    return {"gamepackageJSON": summary()}


def page_data(grouped=False):
    """The data of the game page, or of the play-by-play page when `grouped`."""
    sides = {team["id"]: side for side, team in TEAMS.items()}
    teams = [
        {**c["team"], "abbrev": c["team"]["abbreviation"], "score": c["score"]}
        | {"isHome": c["homeAway"] == "home"}
        for c in competition()["competitors"]
    ]
    chart = [
        {"id": p["id"], "type": {"txt": p["type"]["text"]}, "coordinate": p["coordinate"]}
        for p in plays()
        if p["shootingPlay"]
    ]
    package = {
        "lg": "nba",
        "gmStrp": {"gid": GAME_ID, "tms": teams, "status": {"desc": "Final"}},
        "shtChrt": {"plays": chart},
    }
    if grouped:
        kept = ("id", "period", "clock", "text", "homeScore", "awayScore", "scoringPlay")
        group = [{k: p[k] for k in kept} | {"homeAway": sides[p["team"]["id"]]} for p in plays()]
        package["pbp"] = {"playGrps": [group]}
    else:
        package["plys"] = [
            {"id": p["id"], "prd": p["period"]["number"], "clck": p["clock"]["displayValue"]}
            | {"txt": p["text"], "tm": p["team"]["id"]}
            | {"hmScr": p["homeScore"], "awyScr": p["awayScore"]}
            | ({"scrng": True} if p["scoringPlay"] else {})
            for p in plays()
        ]
    return {"page": {"content": {"gamepackage": package}}}


def flat_page_data():
    """The play-by-play page since February 2026, here without a shot chart."""
    data = page_data(grouped=True)
    package = data["page"]["content"]["gamepackage"]
    del package["shtChrt"]
    (flat,) = package["pbp"].pop("playGrps")
    for listed, whole in zip(flat, plays(), strict=True):
        listed |= {"hmScr": listed.pop("homeScore"), "awScr": listed.pop("awayScore")}
        listed |= {"type": {"txt": whole["type"]["text"]}, "coordinate": whole.get("coordinate")}
    package["pbp"]["plays"] = flat
    return data


def page(data=None):
    script = f"window['__espnfitt__']={json.dumps(data or page_data())};window.other={{}};"
    return f"<!doctype html><html><script>var a = 1</script><script>{script}</script></html>"


def encoded(reply):
    if isinstance(reply, bytes):
        return reply
    return (reply if isinstance(reply, str) else json.dumps(reply)).encode()


def answer(body="", status=200, **headers):
    def send(handler):
        data = encoded(body)
        handler.send_response(status)
        for name, value in ({"Content_Length": len(data)} | headers).items():
            handler.send_header(name.replace("_", "-"), str(value))
        handler.end_headers()
        handler.wfile.write(data)

    return send


class Espn(ThreadingHTTPServer):
    """`routes` maps a part of a path to answers, given in turn; the last one repeats."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.routes, self.asked, self.agents = {}, [], []
        threading.Thread(target=self.serve_forever, args=(0.005,), daemon=True).start()

    def handle_error(self, request, client_address):
        """Clients hang up on replies that are too long or too slow."""


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        self.server.agents.append(self.headers["User-Agent"])
        routes = self.server.routes
        answers = next((routes[part] for part in routes if part in self.path), [answer("", 404)])
        (answers.pop(0) if len(answers) > 1 else answers[0])(self)

    def log_message(self, *arguments):
        pass
