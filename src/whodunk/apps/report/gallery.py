"""The report's clips: whom to box, how the model did, and pictures within the page's limits."""

import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from PIL import Image

from whodunk.apps.exchange.play import UNSURE_BELOW
from whodunk.apps.report.pictures import close_ups, crops_round, wide_view
from whodunk.core.boxes import CORNERS, iou
from whodunk.grounding.predict import SAME_PERSON_IOU
from whodunk.grounding.targets import HIT_IOU
from whodunk.io import store

MAX_PICTURED = 1000  # clips with pictures inside the page
MAX_CLOSE_UPS = 1800  # beyond which only one frame of each clip has a close-up
RIGHT, WRONG_CHOICE, UNDETECTED = "right", "wrong choice", "detector's miss"


@dataclass(frozen=True)
class Clip:
    """The arrays have a row a sampled frame, and NaN where there is no value."""

    name: str
    size: np.ndarray
    speed: float
    release: int
    predicted: np.ndarray
    confidence: float  # of the box
    event_confidence: float  # of alignment or the shot finder
    attention: np.ndarray
    truth: np.ndarray
    annotated: np.ndarray
    verdicts: np.ndarray  # of the model's box, or "" without a true one

    @property
    def verdict(self) -> str:
        """Right where most boxed frames are, and else the commoner fault."""
        judged = self.verdicts[self.verdicts != ""].tolist()
        if judged.count(RIGHT) > len(judged) / 2:
            return RIGHT
        return max(WRONG_CHOICE, UNDETECTED, key=judged.count) if judged else ""

    @property
    def state(self) -> str:
        """Of the box that is shown, for a reader who wants the play and not the model."""
        if self.annotated.any():
            return "confirmed" if self.verdict == RIGHT else "corrected"
        if np.isnan(self.predicted).all():
            return "no box"
        return "unsure" if np.fmin(self.confidence, self.event_confidence) < UNSURE_BELOW else ""

    @property
    def is_mistaken(self) -> bool:
        """Whether boxes.csv shows another person than the model's."""
        is_same = iou(self.predicted, self.truth) > SAME_PERSON_IOU
        return bool((self.verdicts != "").any() and not is_same.any())

    @property
    def standing(self) -> np.ndarray:
        """The frames in which boxes.csv does not overrule the model."""
        return ~self.annotated & (self.state != "corrected")

    @property
    def actor(self) -> np.ndarray:
        return np.where(self.standing[:, None], self.predicted, self.truth)


@dataclass(frozen=True)
class Card:
    clip: Clip
    stem: str  # of its video and its strip of frames, from the results folder
    poster: int  # the frame that is shown first
    crops: np.ndarray | None  # of the close-ups, unless nobody is boxed
    wide: str = ""  # the poster, unless the page is full
    close: str = ""
    close_frames: Sequence[int] = ()

    @property
    def frames(self) -> dict[str, Any]:
        """What the page's script needs to step through the clip."""
        clip = self.clip
        return {
            "poster": self.poster,
            "speed": clip.speed,
            "predicted": _listed(clip.predicted),
            "truth": _listed(clip.truth),
            "crops": None if self.crops is None else self.crops.tolist(),
            "standing": clip.standing.astype(int).tolist(),
            "attention": np.nan_to_num(clip.attention).tolist(),
            "verdicts": clip.verdicts.tolist(),
            "stepped": len(self.close_frames) == len(clip.truth),
        }


def gallery(
    predictions: pd.DataFrame,
    frame_files: Sequence[str],
    candidate_files: Sequence[str],
    truth_files: Sequence[str],
) -> dict[str, Card]:
    """By clip. Test clips are the last to lose their pictures."""
    names = predictions.drop_duplicates("clip").sort_values("split", kind="stable")["clip"]
    pictured, every_frame = set(names.iloc[:MAX_PICTURED]), len(predictions) <= MAX_CLOSE_UPS
    rows, cards = predictions.groupby("clip").indices, {}
    for frames, *others in zip(frame_files, candidate_files, truth_files, strict=True):
        with store.read(frames, "frames") as file:
            own = [predictions.iloc[rows[name]] for name in file["clips/clip"].asstr()[()]]
            for row, clip in enumerate(_clips(own, file["sizes"][()], *others)):
                jpegs = file["jpeg"][row] if clip.name in pictured else None
                cards[clip.name] = _card(
                    clip, f"clips/{Path(frames).stem}/{clip.name}", jpegs, every_frame
                )
    return cards


def _clips(
    predictions: list[pd.DataFrame], sizes: np.ndarray, candidates_path: str, truth_path: str
) -> Iterator[Clip]:
    with store.read(truth_path, "truth") as file:
        truth, annotated = file["boxes"][()], file["annotated"][()]
    with store.read(candidates_path, "candidates") as file:
        fits = (iou(file["boxes"][()], truth[:, :, None]) > HIT_IOU) & file["mask"][()]
    for row, frames in enumerate(predictions):
        cases = [np.isnan(truth[row, :, 0]), frames.iou > HIT_IOU, fits[row].any(-1)]
        yield Clip(
            name=frames["clip"].iloc[0],
            size=sizes[row],
            speed=float(frames.speed.iloc[0]),
            release=int((frames.time_s - frames.event_s).abs().argmin()),
            predicted=frames[CORNERS].to_numpy(float),
            confidence=frames.confidence.max(),
            event_confidence=frames.event_confidence.iloc[0],
            attention=frames.attention.to_numpy(float),
            truth=truth[row],
            annotated=annotated[row],
            verdicts=np.select(cases, ["", RIGHT, WRONG_CHOICE], UNDETECTED),
        )


def _card(clip: Clip, stem: str, jpegs: np.ndarray | None, every_frame: bool) -> Card:
    """The poster is the frame nearest the release that shows the clip's verdict, or else a box."""
    frames, boxed = np.arange(len(clip.truth)), ~np.isnan(clip.actor[:, 0])
    poster = int(np.lexsort([abs(frames - clip.release), ~boxed, clip.verdicts != clip.verdict])[0])
    crops = crops_round(clip.actor, poster, clip.size) if boxed.any() else None
    if jpegs is None:
        return Card(clip, stem, poster, crops)
    shown = frames.tolist() if every_frame and crops is not None else [poster]
    images = {frame: Image.open(io.BytesIO(jpegs[frame].tobytes())) for frame in shown}
    close = "" if crops is None else close_ups(list(images.values()), crops[shown])
    return Card(clip, stem, poster, crops, wide_view(images[poster]), close, shown)


def _listed(boxes: np.ndarray) -> list[list[int] | None]:
    return [None if np.isnan(box).any() else box.round().astype(int).tolist() for box in boxes]
