"""Audio kernels."""

from . import fourier, padded, polyphase, recursions, samples, unmixing

__all__ = ["fourier", "padded", "polyphase", "recursions", "samples", "unmixing"]
