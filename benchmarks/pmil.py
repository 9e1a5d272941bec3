"""PMIL: the grid search beside a NumPy loop, and accuracy on the classic MIL sets.

The MIL sets are skipped where they are absent, and torchmil where it is not installed.
"""

import importlib.util
import itertools

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist
from scipy.special import expit
from timing import REAL_DATA, compare, timed

from whodunk.pmil import search
from whodunk.pmil.objective import Hyper
from whodunk.pmil.sgd import make_bag, unit
from whodunk.tubes.model import grid_points
from whodunk.tubes.study_settings import Grid

PUBLISHED_POINTS = {
    "fox": Hyper(0.019, 6, margin=0.2),
    "tiger": Hyper(0.005, 7, margin=0.8),
    "elephant": Hyper(0.017, 5, margin=1.5),
}
MUSK_GRID = [Hyper(decay, weight) for decay in (0.001, 0.005) for weight in (2, 8)]
MUSK_KERNEL_WIDTHS = (None, 1, 1 / 4)  # None is linear; else a share of the mean squared distance
LOOPED_MODELS = 8


def train_one(bags, labels, seen, hyper, epochs):
    """The plain way: one model, on bags of (instances, offsets)."""
    w, step, random = np.zeros(bags[0][0].shape[1]), 0, np.random.default_rng(0)
    for index in itertools.chain(*(random.permutation(len(bags)) for _ in range(epochs))):
        if not seen[index]:
            continue
        x, offsets = bags[index]
        step += 1
        s = x @ w + offsets
        p, y = expit(s), np.sign(s)
        P = -np.expm1(-np.logaddexp(0, s).sum())
        pull = hyper.bag_weight * (labels[index] - P) / P * p
        pull += hyper.instance_weight / len(s) * y * (y * s < hyper.margin)
        w -= (hyper.decay * w - pull @ x) / (hyper.decay * step)
        w /= max(1, np.linalg.norm(w) * np.sqrt(hyper.decay))
    return w


def grid_search(tubes, features, epochs):
    """60 videos of 10 classes, with the default grid and 5 folds."""
    random, labels = np.random.default_rng(0), np.arange(60) % 10
    means = random.normal(size=(10, features))
    bags = [make_bag(unit(random.normal(means[label], 4, (tubes, features)))) for label in labels]
    positive, grid = labels == np.arange(10)[:, None], grid_points(Grid(), splits=False)
    left_out = search.leave_one_per_class_out(labels, 5, 0)
    ours = timed(lambda: search.train_grid(bags, positive, left_out, grid, epochs, 0))

    plain = [(bag.instances.astype(float), bag.offsets) for bag in bags]
    models = list(np.ndindex(ours.result.shape[:3]))
    sample = random.permutation(models)[:LOOPED_MODELS]
    loop = timed(
        lambda: [train_one(plain, positive[c], ~left_out[f], grid[g], epochs) for g, f, c in sample]
    )
    cosine = 1 - cdist(loop.result, ours.result[tuple(sample.T)], "cosine").diagonal().max()
    compare(
        f"PMIL search, {len(models)} models on {tubes} x {features} bags",
        loop.times(len(models) / len(sample)),
        ours,
        f"Lowest cosine between the weights {cosine:.4f}.",
    )


def read_set(name):
    groups = [rows for _, rows in pd.read_csv(REAL_DATA / "mil" / f"{name}.csv").groupby("bag")]
    bags = [rows.iloc[:, 2:].to_numpy() for rows in groups]
    return bags, np.array([rows.label.iloc[0] == 1 for rows in groups])


def ten_by_ten(count):
    """Masks [100, bags] of the bags left out."""
    random = np.random.default_rng(0)
    folds = np.array([random.permutation(count) % 10 for _ in range(10)])
    return (folds[:, None] == np.arange(10)[:, None]).reshape(100, count)


def right(arrays, labels, left_out, grid, epochs):
    """Whether each bag is classified correctly: [grid, folds, bags]."""
    bags = [make_bag(unit(array)) for array in arrays]
    weights = search.train_grid(bags, labels[None], left_out, grid, epochs, 0)
    return search.class_log_odds(bags, weights).argmax(-1) == labels


def kernel_features(bags, width):
    """Coordinates whose dot products are a Gaussian kernel. Held-out rows only add unused axes."""
    if width is None:
        return bags
    distances = cdist(np.vstack(bags), np.vstack(bags), "sqeuclidean")
    values, axes = np.linalg.eigh(np.exp(-distances / (width * distances.mean())))
    return np.split(axes * np.sqrt(values.clip(0)), np.cumsum([len(bag) for bag in bags])[:-1])


def nested_musk():
    """Each outer fold picks its kernel and grid point on four inner folds of its training bags."""
    bags, labels = read_set("musk1")
    outer = ten_by_ten(len(bags))
    inner = (np.cumsum(~outer, axis=1)[:, None] % 4 == np.arange(4)[:, None]) & ~outer[:, None]
    left_out = np.concatenate([outer[:, None], inner | outer[:, None]], 1).reshape(500, -1)
    correct = np.concatenate(
        [
            right(kernel_features(bags, width), labels, left_out, MUSK_GRID, 50)
            for width in MUSK_KERNEL_WIDTHS
        ]
    ).reshape(-1, 100, 5, len(bags))
    quality = (correct[:, :, 1:] & inner).sum((2, 3))
    for name, points in {"linear": len(MUSK_GRID), "linear or Gaussian": len(correct)}.items():
        chosen = correct[quality[:points].argmax(0), np.arange(100), 0]
        print(f"musk1, nested search, {name}: 10 x 10-fold accuracy {chosen[outer].mean():.1%}")


def torchmil_fold(bags, labels, left_out):
    """Its attention model with its usual training, for 100 epochs as here."""
    import torch
    from torchmil.models import ABMIL

    torch.manual_seed(0)
    x = torch.nn.utils.rnn.pad_sequence([torch.tensor(bag).float() for bag in bags], True)
    mask, y = x.any(-1), torch.tensor(labels).float()
    model = ABMIL(in_shape=(x.shape[-1],))
    optimiser = torch.optim.Adam(model.parameters(), 1e-3)
    for _ in range(100):
        for batch in torch.tensor(np.flatnonzero(~left_out))[
            torch.randperm((~left_out).sum())
        ].split(32):
            optimiser.zero_grad()
            sum(model.compute_loss(y[batch], x[batch], mask[batch])[1].values()).backward()
            optimiser.step()
    return ((model(x, mask) > 0).numpy() == labels)[left_out]


def mil_set(name):
    bags, labels = read_set(name)
    left_out = ten_by_ten(len(bags))
    ours = timed(lambda: right(bags, labels, left_out, [PUBLISHED_POINTS[name]], 100)[0])
    print(f"{name}: 10 x 10-fold accuracy {ours.result[left_out].mean():.1%}")
    if importlib.util.find_spec("torchmil"):
        import torchmil.models  # noqa: F401  (its import is not part of its time)

        theirs = timed(lambda: [torchmil_fold(bags, labels, fold) for fold in left_out[:10]])
        accuracy = f"ABMIL scores {np.concatenate(theirs.result).mean():.1%} on the first 10 folds."
        compare(f"{name} beside torchmil", theirs.times(10), ours, accuracy)


if __name__ == "__main__":
    grid_search(tubes=12, features=384, epochs=20)
    grid_search(tubes=400, features=4096, epochs=2)
    if (REAL_DATA / "mil").is_dir():
        for set_name in PUBLISHED_POINTS:
            mil_set(set_name)
        nested_musk()
