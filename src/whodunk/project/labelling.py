"""Where a project's events come from, and whether it has the labels to train on."""

from collections.abc import Iterator
from pathlib import Path

from whodunk.grounding.events import rough_rows
from whodunk.io.sheets import Sheets
from whodunk.io.sheets.columns import DETAILS
from whodunk.project.config import Config
from whodunk.project.sports import SPORTS

FOUND = "shots"  # the folder of results in which the shot finder writes
FINDING = "The shots are found in the videos, and events.csv corrects them (`find_shots`)."


def settle_labels(config: Config, sheets: Sheets) -> Config:
    """With `find_shots` decided, and the shipped model where there is nothing to learn from."""
    videos, events = sheets.videos, sheets.events
    is_unlabelled = config.sport == "basketball" and not (any(videos.plays) or any(videos.action))
    finds = config.find_shots
    if finds is None:
        # Corrections look like a study's events, so a project that began without any stays so.
        is_listed = any(events.action[~events["drop"]]) or not rough_rows(events).empty
        finds = is_unlabelled and (not is_listed or (config.results / FOUND).is_dir())
    is_applied = finds or (is_unlabelled and not any(events.action))
    model = config.model or (SPORTS["basketball"].model if is_applied else None)
    return config.model_copy(update={"find_shots": finds, "model": model})


def searched_games(config: Config, sheets: Sheets) -> list[str]:
    videos = sheets.videos[(sheets.videos.plays == "") & (sheets.videos.action == "")]
    return list(dict.fromkeys(videos.game)) if config.find_shots else []


def shot_files(
    results: Path, shard: str, is_logged: bool, is_searched: bool, is_rough: bool
) -> dict[str, Path]:
    """The results that `list_events` takes for a shard, by the names of its arguments."""
    folders = {"placed": "placed"} if is_rough else {}
    if is_logged:
        folders |= {"shots": "plays", "aligned": "align"}
    elif is_searched:
        folders |= {"found": FOUND}
    return {name: results / folder / f"{shard}.csv" for name, folder in folders.items()}


def label_problems(config: Config, sheets: Sheets) -> Iterator[str]:
    """For a config that `settle_labels` gave."""
    videos, events, sheet = sheets.videos, sheets.events, sheets.folder / "events.csv"
    if config.sport != "basketball":
        if config.find_shots:
            yield "`find_shots` works only for basketball. Remove it, or set `sport`."
        for row in rough_rows(events).head(1).itertuples():
            yield f"{sheet}, row {row.row}: `within_s` works only for basketball. Give the time."
    logged, searched = videos.game[videos.plays != ""], searched_games(config, sheets)
    says_more = (events[list(DETAILS)].astype(object).fillna("") != "").any(axis=1)
    corrects = events.game.isin(searched) | (events.game.isin(logged) & says_more)
    is_new = ~(corrects | events["drop"] | (events.within_s > 0)) & (events.play_id == "")
    remedy = "remove the row"
    if config.sport == "basketball" and not any(videos.plays):
        remedy += ". If the rows correct found shots, set `find_shots: true`"
    for row in events[is_new & (events.action == "")].itertuples():
        yield f"{sheet}, row {row.row}: `action` is empty. Name the action, or {remedy}."
    if sheets.incomplete - {"boxes.csv"}:
        return  # the rows that were not read may label any game
    labelled = [*events.game, *logged, *searched, *videos.game[videos.action != ""]]
    for row in videos[~videos.game.isin(labelled)].itertuples():
        yield (
            f"{sheets.folder / 'videos.csv'}, row {row.row}: the game of {row.video} has no plays. "
            "Give it `plays`, rows in events.csv or an `action`, or remove the row. To have the "
            "shots found instead, set `find_shots: true`."
        )
