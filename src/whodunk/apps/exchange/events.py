"""The project's events as events.csv has them now, so that a correction needs no new run."""

import logging

import numpy as np
import pandas as pd

from whodunk.apps.exchange.corrections import without_misread
from whodunk.core.game_clock import clock_seconds, period_number
from whodunk.grounding.events import list_events
from whodunk.io.csvfile import read_csv
from whodunk.io.sheets import Sheets
from whodunk.io.sheets.roster import project_roster
from whodunk.project.config import Config
from whodunk.project.labelling import searched_games, shot_files
from whodunk.project.shards import read_shards


def current_events(config: Config, sheets: Sheets) -> pd.DataFrame:
    """The rows of results/events.csv, with `regulation_periods` where a log gives them.

    `config` is settled for these sheets. A game that has not been run has only the sheet's events.
    """
    logging.getLogger(list_events.__module__).setLevel(logging.WARNING)  # it counts for each game
    shards = {game: name for name, games in read_shards(config.results).items() for game in games}
    searched, parts = searched_games(config, sheets), []
    roster = project_roster(sheets.folder, list(sheets.videos.game))

    for game, videos in sheets.videos.groupby("game", sort=False):
        game = str(game)
        shard, is_logged = shards.get(game, game), any(videos.plays)
        files = shot_files(config.results, shard, is_logged, game in searched, is_rough=True)
        known = {name: read_csv(path) for name, path in files.items() if path.exists()}
        for name in known.keys() & {"found", "placed"}:
            known[name] = without_misread(known[name], sheets, game)
        lineup = roster.lineup(game) if roster else None
        events = list_events(sheets, game, **known, needs_action=not config.model, lineup=lineup)
        periods = known["shots"].regulation_periods.iloc[0] if "shots" in known else np.nan
        parts.append(events.assign(regulation_periods=periods))
    return pd.concat(parts, ignore_index=True)


def in_game_order(events: pd.DataFrame) -> pd.DataFrame:
    """By period and clock, where each of a game's videos has an event with both.

    The events come in the order of videos.csv and of their times, which settles the rest.
    """
    moments = pd.DataFrame(
        {"period": events.period.map(period_number), "elapsed_s": -events.clock.map(clock_seconds)},
        dtype=float,
    ).dropna()
    moments = moments.reindex(events.index).groupby(events.video).ffill()
    moments = moments.groupby(events.video).bfill()
    is_dated = moments.period.notna().groupby(events.game).transform("all")
    keys = moments.where(is_dated, 0).assign(game=pd.factorize(events.game)[0])
    return events.loc[keys.sort_values(["game", "period", "elapsed_s"], kind="stable").index]
