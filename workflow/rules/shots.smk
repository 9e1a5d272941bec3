from whodunk.grounding.events import rough_rows
from whodunk.io.sheets.roster import Lineup

SEARCHED_GAMES = set(searched_games(CONFIG, SHEETS))
UNNAMED_GAMES = set(SHEETS.events.query("action == '' and play_id == ''").game)
ROUGH = {
    game: sorted(zip(rows.video, rows.time_s.tolist(), rows.within_s.tolist()))
    for game, rows in rough_rows(SHEETS.events).groupby("game")
}


def rough_times(wildcards):
    return [row for game in games_of(wildcards) for row in ROUGH.get(game, [])]


def searched_videos(wildcards):
    return [row.video for g in games_of(wildcards) if g in SEARCHED_GAMES for row in VIDEOS[g]]


def lineups_of(wildcards):
    """Each game of a shard, with its part of the roster as plain values."""
    return {
        game: vars(ROSTER.lineup(game) if ROSTER else Lineup({}, {}))
        for game in games_of(wildcards)
    }


def needs_action(wildcards):
    """False wherever it changes nothing, so that setting `model` cuts no clip again."""
    return not CONFIG.model and not UNNAMED_GAMES.isdisjoint(games_of(wildcards))


def known_shots(wildcards):
    """What the log and the shot finder say of a shard."""
    name = f"{wildcards.games}.csv"
    inputs = {"placed": f"{R}/placed/{name}"} if rough_times(wildcards) else {}
    if wildcards.games in LOGGED_GAMES:
        return inputs | {"shots": f"{R}/plays/{name}", "aligned": f"{R}/align/{name}"}
    return inputs | ({"found": f"{R}/shots/{name}"} if searched_videos(wildcards) else {})


rule find_shots:
    input:
        game_rendered,
    output:
        R / "shots/{games}.csv",
    log:
        R / "logs/find_shots/{games}.log",
    conda:
        ENVIRONMENT
    threads: 2
    resources:
        mem_mb=2500,
        runtime=240,
        gpu=1,
    params:
        footage=game_footage,
        videos=searched_videos,
        scoreboard=CONFIG.align.scoreboard,
        code=code_of("find_shots"),
    script:
        "../scripts/find_shots.py"


rule place_events:
    input:
        game_rendered,
    output:
        R / "placed/{games}.csv",
    log:
        R / "logs/place_events/{games}.log",
    conda:
        ENVIRONMENT
    threads: 2
    resources:
        mem_mb=2500,
        runtime=240,
        gpu=1,
    params:
        footage=game_footage,
        times=rough_times,
        code=code_of("place_events"),
    script:
        "../scripts/place_events.py"
