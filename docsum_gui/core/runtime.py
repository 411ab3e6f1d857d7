"""Runs every network from its ONNX file. Only this may load ONNX Runtime, which reports to its maker unless told."""

import os
from functools import cache
from importlib.resources import files
from types import ModuleType
from typing import Any

from numpy.typing import NDArray


def onnx_runtime() -> ModuleType:
    """The library, loaded with its telemetry off."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    return onnxruntime


class Network:
    """A network on one thread, since the workers already share out the cores.

    Not to `optimize` loads it in less than half the time, which pays for a large graph that runs once a document.
    """

    def __init__(self, model: bytes, optimize: bool = True) -> None:
        onnxruntime = onnx_runtime()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        # Inputs are never twice of one size, and memory that malloc has just taken back is still in the cache.
        options.enable_mem_pattern = options.enable_cpu_mem_arena = False
        if not optimize:
            options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        self._session = onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
        self._inputs = [node.name for node in self._session.get_inputs()]
        self.metadata: dict[str, str] = self._session.get_modelmeta().custom_metadata_map

    def __call__(self, *inputs: NDArray[Any]) -> list[NDArray[Any]]:
        """The outputs for those inputs, each in the file's order."""
        return self._session.run(None, dict(zip(self._inputs, inputs, strict=True)))


@cache
def shipped_network(name: str, optimize: bool = True) -> Network:
    """The network of models/NAME.onnx."""
    return Network(files("docsum_gui.models").joinpath(f"{name}.onnx").read_bytes(), optimize)
