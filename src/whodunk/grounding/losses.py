"""The losses of the grounding paper. The last class is the background."""

import torch
from torch import Tensor

from whodunk.grounding.targets import UNKNOWN


def log_odds(logits: Tensor, background: bool = True) -> Tensor:
    """The log-odds of each action against the background: [..., K, actions].

    With the background term that is loss(x, bg) - loss(x, a), in which the softmax cancels.
    Eq. 8 and 9 pick its largest entry.
    """
    if background:
        return logits[..., :-1] - logits[..., -1:]
    return logits.log_softmax(-1)[..., :-1]


def frame_losses(
    logits: Tensor,
    actions: Tensor,
    targets: Tensor,
    mask: Tensor,
    background: bool = True,
    track: bool = False,
) -> Tensor:
    """Eq. 2 where the target is UNKNOWN, and eq. 3 elsewhere, for each frame.

    `logits` are [..., T, K, classes], `actions` [...], `targets` [..., T] and `mask` [..., T, K].
    The sum of every background loss, less the actor's gain, is linear in K.
    """
    labelled = actions[..., None, None, None].expand(*logits.shape[:-1], 1)
    total = logits.logsumexp(-1)
    rival = logits[..., -1] if background else total
    gain = logits.gather(-1, labelled)[..., 0] - rival
    boxed = targets[..., None] == torch.arange(mask.shape[-1], device=mask.device)
    actor = torch.where(targets[..., None] == UNKNOWN, latent_actor(gain, mask, track), boxed)
    return ((total - rival - actor * gain) * mask).sum(-1)


def latent_actor(gain: Tensor, mask: Tensor, track: bool) -> Tensor:
    """[..., T, K]: true for the candidate who counts as the actor of a frame without a box.

    Eq. 2 takes each frame's best. With `track` it is the best over the clip, so that the frames
    which show the action clearly label those which do not.
    """
    gain = gain.detach()
    if track:
        gain = (gain * mask).sum(-2, keepdim=True) / mask.sum(-2, keepdim=True).clamp(min=1)
    best = gain.where(mask, -torch.inf).argmax(-1, keepdim=True)
    return best == torch.arange(mask.shape[-1], device=mask.device)


def attention_weights(scores: Tensor, usable: Tensor) -> Tensor:
    """Eq. 5 over the usable frames of each clip."""
    return scores.masked_fill(~usable, -1e9).softmax(-1) * usable


def attended_loss(losses: Tensor, weights: Tensor, usable: Tensor) -> Tensor:
    """Eq. 4 for each clip, scaled so that even attention gives the plain sum over frames."""
    return (weights * losses).sum(-1) * usable.sum(-1)


def entropy(weights: Tensor) -> Tensor:
    """In nats: log T for even attention, and 0 when it has collapsed onto one frame."""
    return -(weights * weights.clamp(min=1e-12).log()).sum(-1)
