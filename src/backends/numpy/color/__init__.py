"""Colour kernels."""
