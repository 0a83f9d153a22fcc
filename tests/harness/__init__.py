"""What the tests share: the backends, the form of a case, and a CUDA stand-in."""
