"""What everything else stands on: arrays, checks, dispatch, randomness and geometry values."""
