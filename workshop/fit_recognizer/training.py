"""Trains a recognizer on phrases by connectionist temporal classification (CTC)."""

import logging
from collections.abc import Callable, Sequence
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
import torch
from torch import Tensor, nn

from docsum_gui.core.words import Ints
from docsum_gui.pages.raster import Pixels
from docsum_gui.recognize.alphabet import BLANK, FOREIGN, encode
from docsum_gui.recognize.networks import STRIDE
from docsum_gui.vision.lines.strip import BASELINE, ROWS, X_LINE
from workshop.fit_recognizer.network import Recognizer, as_frames, as_image
from workshop.fit_recognizer.phrases import MAX_COLUMNS, Phrase

FRAMES = 4096  # to a step; always as many, so that PyTorch keeps its kernels
FOREIGN_WEIGHT = 0.25  # of the loss at each frame of a foreign phrase
WARM_UP = 200  # steps
SAVE_EVERY = 500  # steps
HOPELESS = 14  # nats; once the network reads, a phrase that costs more is illegible or wrongly labelled
SPACED = 0.04  # share of the phrases whose letters are drawn apart
LOG = logging.getLogger(__name__)


class Source(NamedTuple):
    phrases: Sequence[Phrase]
    share: float  # of the phrases in a batch
    label: Callable[[str], str] = str  # what the network should read, given a phrase's text


class Batch(NamedTuple):
    frames: Pixels  # (FRAMES, STRIDE * ROWS): the phrases end to end, as words stand in a strip
    edges: Ints  # the frame at which each phrase begins, and that at which the last ends
    texts: list[str]

    def losses(self, logits: Tensor) -> Tensor:
        """Of each phrase, in nats. One without a text is FOREIGN at every inked frame.

        Under CTC most of those frames would be blank, and a letter that looked foreign would be dropped unnoticed.
        """
        lengths, labels = np.diff(self.edges), [encode(text, logits.shape[1]) for text in self.texts]
        logs, counts = logits.float().log_softmax(1), tuple(map(len, labels))
        # CTC is given only each phrase's own symbols, which saves a third of a step's time.
        own = [list(dict.fromkeys([BLANK, *label])) for label in labels]
        targets = torch.tensor(
            [symbols.index(each) for symbols, label in zip(own, labels, strict=True) for each in label]
        )
        steps = np.arange(lengths.max())[:, None, None]
        frames = (steps + self.edges[:-1, None]).clip(max=FRAMES - 1)
        places = torch.from_numpy(frames * logs.shape[1] + np.array(list(zip_longest(*own, fillvalue=BLANK))).T)
        by_phrase = logs.ravel().gather(0, places.ravel()).view(places.shape)
        spelled = nn.functional.ctc_loss(by_phrase, targets, lengths.tolist(), counts, 0, "none", True)
        # PyTorch's gradient has each probability added, which would cancel only over the whole alphabet.
        added = (by_phrase.exp() * torch.from_numpy(steps < lengths[:, None])).sum((0, 2)) * (spelled > 0)
        spelled = spelled - added + added.detach()
        if all(counts):
            return spelled
        inked = torch.from_numpy(self.frames.max(axis=1) > 128)
        sums = nn.functional.pad((logs[:, FOREIGN] * inked).cumsum(0), (1, 0))[self.edges]
        return torch.where(torch.tensor(counts) > 0, spelled, -FOREIGN_WEIGHT * sums.diff())


def draw_batch(sources: Sequence[Source], seed: int) -> Batch:
    rng, shares = np.random.default_rng(seed), np.array([source.share for source in sources])
    strip, edges, texts = np.zeros((FRAMES * STRIDE, ROWS), np.uint8), [0], []
    for choice, draw, shift in zip(
        rng.choice(len(sources), 400, p=shares / shares.sum()), *rng.random((2, 400)), strict=True
    ):
        source = sources[choice]
        pixels, text = source.phrases[int(draw * len(source.phrases))]
        pixels, start = _distorted(pixels, rng), int((edges[-1] + shift) * STRIDE)
        if start + len(pixels) > len(strip):
            break
        strip[start : start + len(pixels)] = pixels
        edges.append(-(-(start + len(pixels)) // STRIDE))
        texts.append(source.label(text))
    return Batch(strip.reshape(FRAMES, -1), np.array(edges), texts)


def _distorted(pixels: Pixels, rng: np.random.Generator) -> Pixels:
    """A little wider or narrower, taller or lower, bolder or lighter."""
    kept, stretch, scale, shift, slant, gain, level = rng.uniform(-1, 1, 7).tolist()
    if kept > 0.6:
        return pixels
    if kept < 2 * SPACED - 1:
        pixels = _spaced(pixels, int(rng.integers(2, 8)))
    stretch, scale, slant = 1 + 0.14 * stretch, 1 + 0.08 * scale, 0.05 * slant
    matrix = np.array([[scale, 0, BASELINE * (1 - scale) + 0.7 * shift], [slant, stretch, -slant * BASELINE]])
    pixels = cv2.warpAffine(pixels, matrix, (ROWS, round(len(pixels) * stretch)))
    gain = 1.5 + 0.5 * gain
    return cv2.addWeighted(pixels, gain, pixels, 0, (1 - gain) * (128 + 120 * level))


def _spaced(pixels: Pixels, extra: int) -> Pixels:
    """With that many more columns between letters, and between words twice as many, if the phrase has room."""
    white = np.concatenate([[False], pixels[:, X_LINE - 4 : BASELINE + 1].max(axis=1) < 110, [False]])
    start, stop = np.flatnonzero(np.diff(white)).reshape(-1, 2).T
    more = np.where(stop - start > 5, 2 * extra + 2, extra) * (start > 0)
    more[-1:] += extra
    spaced = np.insert(pixels, ((start + stop) // 2).repeat(more), 0, axis=0)
    return spaced if len(spaced) <= MAX_COLUMNS else pixels


def train(
    model: Recognizer, sources: Sequence[Source], steps: int, rate: float, quick_weight: float, checkpoint: Path
) -> None:
    """Take that many steps, or what `checkpoint` lacks of them. The rate falls to nothing over the last two thirds."""
    kernels = [each for each in model.parameters() if each.dim() == 4]
    matrices = [kernel.detach().permute(0, 2, 3, 1).view(len(kernel), -1) for kernel in kernels]  # as Muon wants them
    optimizers = (
        torch.optim.Muon(matrices, rate, weight_decay=0.03, ns_steps=3, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW([each for each in model.parameters() if each.dim() < 4], rate, (0.9, 0.98), fused=True),
    )
    parts, done, recent = (model, *optimizers), 0, []
    if checkpoint.exists():
        done, *states = torch.load(checkpoint)
        for part, state in zip(parts, states, strict=True):
            part.load_state_dict(state)
    for step in range(done, steps):
        batch = draw_batch(sources, step)
        with torch.autocast("cpu", torch.bfloat16):
            features = model.quick(as_image(torch.from_numpy(batch.frames).bfloat16() / 255))
            losses = batch.losses(model.careful.head(as_frames(model.careful(features))))
            kept = (losses < HOPELESS) | (losses < 3 * losses.median()) | (step < steps / 10)
            both = (
                losses + quick_weight * batch.losses(model.quick.head(as_frames(features))) if quick_weight else losses
            )
        model.zero_grad()
        (both[kept].sum() / sum(map(len, batch.texts))).backward()
        nn.utils.clip_grad_norm_(model.parameters(), 1)
        for matrix, kernel in zip(matrices, kernels, strict=True):
            matrix.grad = kernel.grad.permute(0, 2, 3, 1).reshape(matrix.shape)
        for optimizer in optimizers:
            optimizer.param_groups[0]["lr"] = rate * min((step + 1) / WARM_UP, 1, 1.5 * (1 - step / steps))
            optimizer.step()
        recent.append(losses.detach())
        if (step + 1) % SAVE_EVERY == 0 or step + 1 == steps:
            LOG.info(
                "step %d of %d: a phrase's mean chance is %.3f", step + 1, steps, (-torch.cat(recent)).exp().mean()
            )
            recent.clear()
            torch.save([step + 1, *(part.state_dict() for part in parts)], partial := checkpoint.with_suffix(".part"))
            partial.replace(checkpoint)
