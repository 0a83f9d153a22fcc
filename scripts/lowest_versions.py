"""Print pip constraints that pin each package that users get to its lowest declared version."""

import tomllib
from pathlib import Path

project = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text("utf-8"))["project"]
extras = [project["optional-dependencies"][name] for name in ("cpu", "audio", "text", "jax")]
for requirements in [project["dependencies"], *extras]:
    print(*(requirement.replace(">=", "==") for requirement in requirements), sep="\n")
