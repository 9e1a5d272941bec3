"""The cues stage, which also gathers all that the model sees into the feature file."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np

from whodunk.io import store
from whodunk.sport import Sport
from whodunk.vision.cues import Cue, Event
from whodunk.vision.tracks import Tracks


def clip_cues(cues: Iterable[Cue], tracks: Tracks, event_s: float, mask: np.ndarray) -> np.ndarray:
    """[T, K, cues]. A person has the same values in every frame."""
    cues = list(cues)
    values = np.zeros((mask.shape[1], len(cues)), np.float32)
    if len(tracks):
        event = Event(tracks, event_s)
        values[: len(tracks)] = np.transpose([cue(event) for cue in cues])
    return values * mask[..., None]


def no_embeddings(mask: np.ndarray) -> dict[str, np.ndarray]:
    """What stands in where there is no backbone."""
    return {"appearance": np.zeros((*mask.shape, 0)), "scene": np.zeros((*mask.shape[:-1], 0))}


def write_features(
    frames_path: str | Path,
    candidates_path: str | Path,
    embeddings_path: str | Path | None,
    sport: Sport,
    path: str | Path,
) -> None:
    with (
        store.read(frames_path, "frames") as frames,
        store.read(candidates_path, "candidates") as found,
    ):
        mask, settings = found["mask"][()], store.settings_of(found) | {"sport": sport.name}
        if embeddings_path:
            with store.read(embeddings_path, "embeddings") as embedded:
                settings |= store.settings_of(embedded)
                embeddings = {name: values[()] for name, values in embedded.items()}
        else:
            embeddings = no_embeddings(mask)
        with store.create(path, "features", settings) as file:
            file.attrs.update(cues=list(sport.cues), actions=list(sport.actions))
            file.update(embeddings, mask=mask, boxes=found["boxes"][()])
            for name in ("clips", "times_s", "sizes"):
                frames.copy(name, file)
            cues = file.create_dataset("cues", (*mask.shape, len(sport.cues)), np.float32)
            for row, event_s in enumerate(frames["clips/time_s"]):
                tracks = store.read_record(found[f"tracks/{row}"], Tracks)
                cues[row] = clip_cues(sport.cues.values(), tracks, event_s, mask[row])
