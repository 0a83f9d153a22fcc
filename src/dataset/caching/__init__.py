"""`Dataset.cache`: the step, what tells two pipelines apart, the bytes of a row, and where they are kept."""
