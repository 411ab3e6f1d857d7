"""The two networks, and how each is fitted."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from tqdm import tqdm

from docsum_gui.core.scripts import CASELESS
from docsum_gui.vision.lines.strip import ROWS
from docsum_gui.vision.scripts.networks import SCRIPTS, STRIDE, Mark, Pose
from workshop.fit_scripts.examples import Columns, Windows
from workshop.networks import save, train

WINDOWS = 96  # to a step
PIECES, PIECE = 30, 80  # to a step, and answers to a piece
EDGE = 6  # answers at either end of a piece, which see too little to be judged
WORN = 0.3  # share of the Latin windows
BAND = 4  # rows
CHANNELS = 48
DILATIONS = (1, 3, 9, 5)  # so that a column is judged by three x-heights on either side
MEASURE_WEIGHT = 6  # of the errors of baseline and size, beside those of script and pose
MARK_WEIGHTS = (1.5, 1, 1, 1, 1, 2, 2, 2, 2)  # stops are few columns, and matter most


def _layer(inputs: int, outputs: int, kernel: tuple[int, int], **options: tuple[int, int]) -> nn.Sequential:
    return nn.Sequential(nn.Conv2d(inputs, outputs, kernel, bias=False, **options), nn.BatchNorm2d(outputs), nn.ReLU())


def _ink(pixels: Tensor) -> Tensor:
    """With each few rows as channels, since a convolution over one channel takes ten times as long for its size."""
    return (pixels.float() / 255).reshape(pixels.shape[0], -1, ROWS // BAND, BAND).permute(0, 3, 1, 2)


class Glance(nn.Module):
    """From a window to its script, its pose, and its baseline and size."""

    def __init__(self) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            _layer(BAND, 32, (4, 3), stride=(2, 1), padding=(1, 1)),
            _layer(32, 32, (3, 3), stride=(2, 1), padding=(1, 1)),
            _layer(32, 48, (3, 3), stride=(2, 2), padding=(1, 1)),
            _layer(48, 128, (3, 4)),
        )
        self.head = nn.Sequential(nn.Linear(128, 96), nn.ReLU(), nn.Linear(96, len(SCRIPTS) + len(Pose) + 2))

    def forward(self, windows: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        answers = self.head(self.layers(_ink(windows)).mean((2, 3))).float()
        script, pose, measures = answers.split([len(SCRIPTS), len(Pose), 2], 1)
        return script.log_softmax(1), pose.log_softmax(1), measures / 4


class Reader(nn.Module):
    """From a strip and its script to the chance of each Mark along it."""

    def __init__(self) -> None:
        super().__init__()
        self.shapes = nn.Sequential(
            _layer(BAND, 32, (4, 3), stride=(STRIDE, 1), padding=(1, 1)),
            _layer(32, 16, (3, 3), padding=(1, 1)),
            _layer(16, CHANNELS, (1, ROWS // BAND)),
        )
        self.script = nn.Embedding(len(CASELESS), CHANNELS, _weight=torch.zeros(len(CASELESS), CHANNELS))
        self.context = nn.ModuleList(
            _layer(CHANNELS, CHANNELS, (3, 1), dilation=(reach, 1), padding=(reach, 0)) for reach in DILATIONS
        )
        self.head = nn.Conv2d(CHANNELS, len(Mark), 1)

    def odds(self, strips: Tensor, script: Tensor) -> Tensor:
        hidden = self.shapes(_ink(strips))
        hidden = hidden + self.script(script).transpose(1, 2)[..., None].to(hidden.dtype)
        for layer in self.context:
            hidden = hidden + layer(hidden)
        return self.head(hidden)[..., 0].float()

    def forward(self, strips: Tensor, script: Tensor) -> Tensor:
        return self.odds(strips, script).transpose(1, 2).softmax(2)


def fit_glance(windows: Windows, steps: int, path: Path) -> None:
    torch.manual_seed(0)
    rng, network = np.random.default_rng(0), Glance().to(memory_format=torch.channels_last)

    def losses() -> Iterator[Tensor]:
        for _ in tqdm(range(steps), "windows", mininterval=10):
            rows = rng.integers(0, len(windows.pixels), WINDOWS)
            pixels, script, pose, measures = (torch.from_numpy(column[rows]) for column in windows)
            turned = slice(2 * WINDOWS // 5)
            pixels[turned], measures[turned] = pixels[turned].flip(1, 2), torch.nan
            pose[turned] += (pose[turned] == Pose.UPRIGHT) | (pose[turned] == Pose.VERTICAL)
            # Latin print that is broken or clogged must not pass for another script.
            worn = (script == 0) & (torch.rand(WINDOWS) < WORN)
            level = torch.empty(WINDOWS, 1, 1).uniform_(40, 245)[worn]
            pixels[worn] = (4 * (pixels[worn] - level) + 128).clamp(0, 255).byte()
            with torch.autocast("cpu"):
                answers = network(pixels)
            known = ~measures.isnan()
            yield (
                functional.nll_loss(answers[0], script, ignore_index=-1)
                + functional.nll_loss(answers[1], pose, ignore_index=-1)
                + MEASURE_WEIGHT * functional.smooth_l1_loss(answers[2][known], measures[known], beta=0.05)
            )

    train(network, losses(), steps, 4e-3, 0.05)
    sample = windows.pixels[rng.integers(0, len(windows.pixels), 1000)]
    save(network, path, [torch.from_numpy(sample)], eight_bits=True, samples=[[sample]])


def fit_reader(columns: Columns, steps: int, path: Path) -> None:
    torch.manual_seed(0)
    rng, network = np.random.default_rng(0), Reader().to(memory_format=torch.channels_last)
    weights = torch.tensor(MARK_WEIGHTS)
    anywhere = np.flatnonzero(columns.script[:-PIECE] == columns.script[PIECE:])
    at_stops = anywhere[columns.mark[anywhere + PIECE // 2] >= Mark.STOP]

    def batch() -> list[Tensor]:
        start = np.append(rng.choice(anywhere, PIECES // 2), rng.choice(at_stops, PIECES // 2))[:, None]
        pixels = columns.pixels[STRIDE * start + np.arange(STRIDE * PIECE)]
        pixels[0::6], pixels[1::6] = np.roll(pixels[0::6], 1, 2), np.roll(pixels[1::6], -1, 2)  # a baseline may be off
        marks = columns.mark[start + np.arange(PIECE)]
        return [torch.from_numpy(each) for each in (pixels, columns.script[start].astype(int), marks.astype(int))]

    def losses() -> Iterator[Tensor]:
        for _ in tqdm(range(steps), "strips", mininterval=10):
            pixels, script, marks = batch()
            with torch.autocast("cpu"):
                odds = network.odds(pixels, script)
            yield functional.cross_entropy(odds[..., EDGE:-EDGE], marks[:, EDGE:-EDGE], weights)

    train(network, losses(), steps, 6e-3, 0.03)
    samples = [[each.numpy() for each in batch()[:2]] for _ in range(8)]
    save(network, path, batch()[:2], free_axes=(0, 1), eight_bits=True, samples=samples)
