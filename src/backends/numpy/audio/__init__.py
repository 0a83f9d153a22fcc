"""Audio kernels."""

from . import convolution, fourier, kaldi, pace, padded, polyphase, recursions, samples, unmixing

__all__ = [
    "convolution",
    "fourier",
    "kaldi",
    "pace",
    "padded",
    "polyphase",
    "recursions",
    "samples",
    "unmixing",
]
