# Where each shard's events come from: a log, the shot finder, or rough times.

from whodunk.grounding.events import rough_rows
from whodunk.io.sheets.roster import Lineup
from whodunk.project.labelling import shot_files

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
    return shot_files(
        R,
        wildcards.games,
        is_logged=wildcards.games in LOGGED_GAMES,
        is_searched=bool(searched_videos(wildcards)),
        is_rough=bool(rough_times(wildcards)),
    )
