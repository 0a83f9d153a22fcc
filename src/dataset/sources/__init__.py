"""The datasets that a pipeline starts from."""
