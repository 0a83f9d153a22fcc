"""Our ops in torch's DataLoader and in Grain. `make test-loaders` runs this file; `make test` does not."""

import runpy
from pathlib import Path

import pytest
from test_package import python

EXAMPLES = Path(__file__).parents[1] / "examples"

# In a process of its own, since a fork is unsafe once another test has started JAX.
TWO_EPOCHS_TWICE = """
import numpy as np, torch, arrayprep as ap

class Equal(torch.utils.data.Dataset):
    def __init__(self, crop):
        self.crop = crop
    def __len__(self):
        return 8
    def __getitem__(self, index):
        return self.crop(np.arange(10**6).reshape(1000, 1000)).item()

def run(seed):
    ap.set_seed(0)
    data = Equal(ap.ops.RandomCrop(1, seed=seed))
    loader = torch.utils.data.DataLoader(data, None, num_workers=2, multiprocessing_context="METHOD")
    return [*loader, *loader]

if __name__ == "__main__":
    for seed in 0, None:
        first = run(seed)
        print(len(set(first)), first == run(seed))
"""


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_torchs_workers_and_epochs_differ_and_a_seeded_run_repeats(method, tmp_path):
    (tmp_path / "run.py").write_text(TWO_EPOCHS_TWICE.replace("METHOD", method))
    result = python(tmp_path / "run.py")
    assert result.stdout == "16 True\n16 True\n", result.stderr


def test_the_torch_example():
    result = python(EXAMPLES / "torch_loader.py")
    assert result.stdout == "Tensor (5, 3, 64, 64) [0, 0, 1, 1, 1]\n", result.stderr


@pytest.mark.filterwarnings("default")
def test_the_grain_example(capsys):
    example = runpy.run_path(str(EXAMPLES / "grain_loader.py"), run_name="__main__")
    assert capsys.readouterr().out == "(5, 3, 64, 64) [0, 0, 1, 1, 1]\n" * 2

    def run(seed, threads):
        return [image.tobytes() for batch in example["batches"](seed, threads) for image in batch["image"]]

    assert len(set(run(0, 1))) == 10
    assert run(0, 1) == run(0, 3) != run(1, 1)


def test_the_hugging_face_example():
    result = python(EXAMPLES / "hugging_face.py")
    line = "(5, 3, 64, 64) [0, 0, 1, 1, 1]\n"
    assert result.stdout == f"{line * 2}{{'everyday': 0, 'space': 1}} (1, 800) 8000\n", result.stderr
