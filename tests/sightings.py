"""Observations written down directly, as perfect networks would give them."""

import numpy as np

from whodunk.vision.observations import COLOUR_DIM, MAX_BALLS, MAX_PEOPLE, Observations


def observed(times_s, boxes, kits=0.0, scores=0.9, cameras=None, takes=0, size=(640, 360)):
    """`boxes` is [N, K, 4], `kits` a shade a person. The people change slots in every frame."""
    count, people = boxes.shape[:2]
    frames = np.arange(count)[:, None]
    slots = frames, (frames + np.arange(people)) % people
    seen = Observations(
        times_s=times_s,
        cameras=np.tile(np.eye(3), (count, 1, 1)) if cameras is None else cameras,
        takes=np.broadcast_to(takes, count),
        boxes=np.zeros((count, MAX_PEOPLE, 4)),
        scores=np.zeros((count, MAX_PEOPLE)),
        colours=np.zeros((count, MAX_PEOPLE, COLOUR_DIM)),
        balls=np.zeros((count, MAX_BALLS, 3)),
        rims=np.zeros((count, 5)),
        size=np.array(size),
        speed=1.0,
    )
    seen.boxes[slots], seen.scores[slots] = boxes, scores
    seen.colours[slots] = np.asarray(kits)[..., None]
    return seen


def panned(shifts_px):
    """Camera matrices that move the picture to the right."""
    cameras = np.tile(np.eye(3), (len(shifts_px), 1, 1))
    cameras[:, 0, 2] = shifts_px
    return cameras
