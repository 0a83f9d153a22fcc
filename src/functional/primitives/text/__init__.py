"""The loops of the text transforms that a compiler can speed up."""
