"""Where and how ONNX Runtime runs a model."""

from dataclasses import dataclass
from numbers import Integral

import onnxruntime

from fastspeech2.errors import InputError

CPU, CUDA = "CPUExecutionProvider", "CUDAExecutionProvider"
DEVICES = ("cpu", "cuda")

# For a program that imported ONNX Runtime before this package could set ORT_DISABLE_TELEMETRY.
onnxruntime.disable_telemetry_events()


@dataclass(frozen=True)
class Runtime:
    threads: int = 1
    device: str = "cpu"

    def __post_init__(self) -> None:
        check_threads(self.threads)
        if self.device not in DEVICES:
            raise InputError(f"the device must be cpu or cuda, not {self.device!r}")
        if self.device == "cuda" and CUDA not in onnxruntime.get_available_providers():
            raise InputError(
                "the device cuda needs an NVIDIA GPU, and onnxruntime-gpu in place of onnxruntime"
            )

    def options(self) -> onnxruntime.SessionOptions:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = self.threads
        options.log_severity_level = 4  # failures are raised
        options.enable_mem_pattern = False  # it would keep a plan for every sentence length
        return options

    def session(
        self, model: bytes | str, options: onnxruntime.SessionOptions
    ) -> onnxruntime.InferenceSession:
        """model: a graph, or its file."""
        session = onnxruntime.InferenceSession(model, options, [CPU], enable_fallback=False)
        if self.device == "cuda":
            _move_to_gpu(session)
        return session


def check_threads(threads: int) -> None:
    if not isinstance(threads, Integral) or not 1 <= threads <= 256:
        raise InputError(f"threads must be a whole number from 1 to 256, not {threads!r}")


def _move_to_gpu(session: onnxruntime.InferenceSession) -> None:
    """The model has loaded once, so what fails now is the GPU."""
    problem = "ONNX Runtime cannot use a GPU here: it needs one of NVIDIA's, with CUDA and cuDNN"
    onnxruntime.preload_dlls()  # finds those that pip installed
    try:  # by default it would try every algorithm for every new length
        session.set_providers([(CUDA, {"cudnn_conv_algo_search": "HEURISTIC"}), CPU])
    except Exception as error:  # ONNX Runtime's errors share no other base
        raise InputError(f"{problem} ({error})") from error
    if CUDA not in session.get_providers():  # without CUDA's libraries it stays on the CPU
        raise InputError(problem)
