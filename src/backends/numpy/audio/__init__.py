"""Audio kernels."""

from . import fourier, polyphase, recursions, samples, unmixing

__all__ = ["fourier", "polyphase", "recursions", "samples", "unmixing"]
