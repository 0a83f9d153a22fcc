"""JAX: how its arrays differ, and kernels that keep loops and branches inside the compiled program."""

from . import audio, color, control, devices, occlusion, pixels, resample, traits, warp

__all__ = ["audio", "color", "control", "devices", "occlusion", "pixels", "resample", "traits", "warp"]
