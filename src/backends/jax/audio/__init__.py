"""Audio kernels."""
