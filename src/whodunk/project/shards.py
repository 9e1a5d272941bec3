"""Which games share a job. Starting a job takes longer than a game of a few clips does.

The results remember the choice, so that a new game leaves the other shards as they are.
"""

import json
import os
from collections.abc import Iterator, Mapping
from pathlib import Path

from whodunk.core.provenance import digest
from whodunk.io.files import atomic
from whodunk.io.sheets import Sheets

Shards = dict[str, list[str]]  # the games of each shard. A game on its own gives the name.
FILE = "shards.json"
MIN_SHORT_GAMES = 8  # fewer cost too little to give up a file a game
SHORT_SHARE = 1 / 3  # of a shard, from which a game has its own
BYTES_A_CLIP = 1e6  # a megabyte of video takes about as long to search as a clip does to watch


def game_sizes(sheets: Sheets, searched: list[str]) -> dict[str, float]:
    """The work of each game of the grounding study, in clips. A log makes a game long."""
    videos = sheets.videos
    sizes = dict.fromkeys(videos.game[videos.plays != ""], float("inf"))
    for row in videos[videos.game.isin(searched)].itertuples():
        sizes[row.game] = sizes.get(row.game, 0) + max(os.path.getsize(row.path) / BYTES_A_CLIP, 1)
    for game in sheets.events.game:
        sizes[game] = sizes.get(game, 0) + (game not in searched)
    return sizes


def plan_shards(sizes: Mapping[str, float], max_clips: int, earlier: Shards) -> Shards:
    """Each shard is a run of the games, so clips come in one order however they are shared out."""
    is_short = {game: size <= SHORT_SHARE * max_clips for game, size in sizes.items()}
    is_worth_it = sum(is_short.values()) >= MIN_SHORT_GAMES
    kept, games = {run[0]: run for run in earlier.values()}, list(sizes)

    def runs() -> Iterator[list[str]]:
        start, run = 0, list[str]()
        while start < len(games):
            game, before = games[start], kept.get(games[start], [])
            is_whole = before and before == games[start : start + len(before)]
            if is_whole and all(map(is_short.get, before)):
                closed = before
            else:
                closed = [] if is_worth_it and is_short[game] else [game]
            if closed or sum(sizes[one] for one in (*run, game)) > max_clips:
                yield from (run, closed)
                run = []
            run += [] if closed else [game]
            start += len(closed) or 1
        yield run

    return {
        run[0] if len(run) == 1 else f"short-{digest(run[0])[:6]}": run for run in runs() if run
    }


def read_shards(results: Path) -> Shards:
    path = results / FILE
    return dict(json.loads(path.read_bytes())) if path.is_file() else {}


def write_shards(results: Path, shards: Shards) -> None:
    with atomic(results / FILE) as draft:
        draft.write_text(json.dumps(shards, indent=1))
