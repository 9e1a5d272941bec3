"""The run's plays in game order, why some were dropped, and shots and makes by player."""

import re
from collections.abc import Collection

import numpy as np
import pandas as pd

from whodunk.apps.exchange.play import period_name
from whodunk.core.actions import in_order
from whodunk.core.game_clock import clock_seconds, period_number
from whodunk.grounding.merging import SAME_SHOT_S
from whodunk.io.csvfile import read_csv
from whodunk.io.sheets.roster import OTHER_KIT, first_spellings
from whodunk.project.sports import BUILT_IN_ACTIONS

NUMBER = re.compile(r"\b\d+(?:[.:]\d+)*\b")


def read_plays(path: str) -> pd.DataFrame:
    """results/events.csv in game order, with the words that the page shows for each play."""
    events = read_csv(path)
    for column in ("team", "player"):
        events[column] = first_spellings(events[column])
    if events.game.nunique() > 1:  # the light kit of one game is another team than that of the next
        is_kit = events.team.isin(OTHER_KIT) & (events.player == "")
        events["team"] = events.team.mask(is_kit, events.team + " in " + events.game)
    number = ("#" + events.number).where(events.number != "", "")
    named = events.period.map(lambda text: period_name({"period": text}))
    plays = events.assign(
        who=events.player.where(events.player != "", number),
        when=(named.astype(str) + " " + events.clock).str.strip(),
        outcome=events.made.map({1: "made", 0: "missed"}).fillna(""),
        cause=_causes(events.reason),
    )
    return _in_game_order(plays)


def without_misread(plays: pd.DataFrame, clips: Collection[str]) -> pd.DataFrame:
    """The finder read kit and number from the wrong person in these clips, so nobody is named."""
    plays = plays.copy()
    is_misread = plays["clip"].isin(clips) & (plays.source == "found")
    plays.loc[is_misread, ["team", "player", "number", "who"]] = ""
    return plays


def timestamp(time_s: float) -> str:
    """As a video player shows it."""
    minutes, seconds = divmod(round(time_s, 1), 60)
    hours, minutes = divmod(int(minutes), 60)
    return f"{hours}:{minutes:02}:{seconds:04.1f}" if hours else f"{minutes}:{seconds:04.1f}"


def by_player(plays: pd.DataFrame) -> pd.DataFrame:
    """Rows by `who` and `team`. A logged shot counts whether or not it has a clip."""
    shots = plays[(plays.status == "kept") | ((plays.source == "log") & ~_replaced(plays))]
    marks = {"made": shots.made == 1, "missed": shots.made == 0, "unknown": shots.made.isna()}
    marked, players = pd.DataFrame({"shots": 1, **marks}), [shots.who, shots.team]
    table, has_outcomes = marked.groupby(players).sum(), shots.made.notna().any()
    if not has_outcomes:
        table = table[["shots"]]
    elif not table.unknown.any():
        table = table.drop(columns="unknown")
    for action in in_order(shots.action[shots.action != ""], BUILT_IN_ACTIONS):
        counts = marked.mul(shots.action == action, axis=0).groupby(players).sum()
        cells = _made_of_attempted(counts) if has_outcomes else counts.shots
        table[f"{action} "] = cells.where(counts.shots > 0, "")  # a class may be named "made"
    table["clips"] = (shots.status == "kept").groupby(players).sum()
    is_named = table.index.get_level_values("who") != ""
    return table.iloc[np.lexsort([-table.shots, table.clips == 0, ~is_named])]


def _made_of_attempted(counts: pd.DataFrame) -> pd.Series:
    """An unknown outcome must not read as a miss."""
    made = counts.made.astype(str)
    made = made.mask(counts.unknown > 0, ("≥" + made).mask(counts.made == 0, "?"))
    return made + "/" + counts.shots.astype(str)


def _replaced(plays: pd.DataFrame) -> pd.Series:
    """Whether a row of events.csv stands for the same shot."""
    typed = plays[(plays.source == "sheet") & (plays.status == "kept")]
    pairs = plays[["video", "time_s"]].reset_index().merge(typed[["video", "time_s"]], on="video")
    near = pairs["index"][(pairs.time_s_x - pairs.time_s_y).abs() < SAME_SHOT_S]
    return plays.index.to_series().isin(near)


def _causes(reasons: pd.Series) -> pd.Series:
    """Reasons that differ only in their numbers are one."""
    general = reasons.str.replace(NUMBER, "…", regex=True)
    return general.where(reasons.groupby(general).transform("nunique") > 1, reasons)


def _in_game_order(plays: pd.DataFrame) -> pd.DataFrame:
    """By period and clock. A clip without them stays behind the one before it in the footage."""
    moments = {"period": plays.period.map(period_number), "clock": plays.clock.map(clock_seconds)}
    keys = pd.DataFrame(moments, dtype=float) * [1, -1]  # the clock counts down
    keys, kept = keys.where(keys.notna().all(axis=1)), plays.status == "kept"
    keys[kept] = keys[kept].groupby(plays.game).ffill().fillna(-np.inf)
    keys["game"] = pd.factorize(plays.game)[0]
    order = keys.sort_values(["game", "period", "clock"]).index
    return plays.loc[order].reset_index(drop=True)
