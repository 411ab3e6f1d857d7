"""Trains a network in PyTorch, and saves it as the ONNX file that docsum runs."""

import tempfile
import warnings
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from itertools import islice, pairwise
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import onnx
import torch
from numpy.typing import NDArray
from torch import nn

from docsum_gui.core.runtime import onnx_runtime

WARM_UP = 200  # steps over which the rate rises


def dense(sizes: Sequence[int]) -> nn.Sequential:
    """Dense layers with a ReLU between them."""
    layers = [layer for shape in pairwise(sizes) for layer in (nn.Linear(*shape), nn.ReLU())]
    return nn.Sequential(*layers[:-1])


def train(
    network: nn.Module, losses: Iterable[torch.Tensor], steps: int, rate: float = 2e-3, decay: float = 0.1
) -> None:
    """AdamW on each loss in turn, with a rate that falls to nothing over `steps`."""
    optimizer = torch.optim.AdamW(network.parameters(), rate, (0.9, 0.99), weight_decay=decay, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min((step + 1) / WARM_UP, 1.6 * (1 - step / steps), 1)
    )
    network.train()
    for loss in islice(losses, steps):
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        schedule.step()
    network.eval()


def save(
    network: nn.Module,
    path: Path,
    examples: Sequence[torch.Tensor],
    *,
    free_axes: Sequence[int] = (0,),
    metadata: Mapping[str, str] | None = None,
    eight_bits: bool = False,
    samples: Sequence[Sequence[NDArray[Any]]] = (),
) -> None:
    """Write the network for inputs like `examples`, but of any length along `free_axes`.

    With `eight_bits` its matrices are quantized, and their inputs at each run. Given `samples` of its inputs, its
    convolutions are quantized too, to the ranges that those reach, and pass 8 bits from one to the next.
    """
    names = [f"input{number}" for number in range(len(examples))]
    axes = {name: {axis: f"{name}_{axis}" for axis in free_axes} for name in names}
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):  # the newer exporter stores our paths
        torch.onnx.export(network.eval(), tuple(examples), path, input_names=names, dynamic_axes=axes, dynamo=False)
    model = (
        _quantized(path, [dict(zip(names, each, strict=True)) for each in samples]) if eight_bits else onnx.load(path)
    )
    onnx.helper.set_model_props(model, dict(metadata or {}))
    onnx.save(model, path)


def _quantized(path: Path, samples: Sequence[Mapping[str, NDArray[Any]]]) -> onnx.ModelProto:
    onnx_runtime()  # loads it with its telemetry off
    from onnxruntime.quantization import QuantFormat, QuantType, quantize_dynamic, quantize_static

    # Seven bits a weight, or the sums overflow on processors without VNNI.
    options = {"per_channel": True, "reduce_range": True}
    with tempfile.TemporaryDirectory() as folder:
        if samples:
            reader = SimpleNamespace(get_next=partial(next, iter(samples), None))
            fixed, layers = Path(folder, "fixed.onnx"), ["Conv", "Relu", "Add"]
            quantize_static(
                path, fixed, reader, QuantFormat.QOperator, layers, activation_type=QuantType.QUInt8, **options
            )
            path = fixed
        quantize_dynamic(path, quantized := Path(folder, "quantized.onnx"), **options)
        return onnx.load(quantized)
