"""Sixteen threads share one pipeline, from its first call on, and get what one thread gets."""

import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from harness.images import MEAN, PHOTO, STD, encoded
from harness.sounds import noise
from harness.texts import PIECES

from arrayprep import ops

THREADS, CALLS = 16, 96


def image_job():
    chain = ops.Compose(
        [
            ops.Decode(),
            ops.RandomResizedCrop(16),
            ops.RandomHorizontalFlip(),
            ops.RandomRotation(20),
            ops.RandomColorAdjust(0.4, 0.4, 0.4, 0.1),
            ops.CutOut(4),
            ops.DropInvalidBoxes(),
            ops.Normalize(MEAN, STD),
        ]
    )

    def job(i):
        image = PHOTO[i % 3 :, i % 5 :]
        boxes, points = [[1, 2, 9, 8], [12, 3, 20, 15]], [[4, 5], [i % 20, 7]]
        data = encoded(image, "JPEG" if i % 2 else "PNG")
        return chain(image=data, mask=image[..., 0], boxes=boxes, labels=[7, 8], keypoints=points, key=i)

    return job


def audio_job():
    chain = ops.Compose(
        [
            ops.Resample(4410, 1600),
            ops.LowpassBiquad(1600, 500),
            ops.MelSpectrogram(1600, 64, n_mels=8),
            ops.AmplitudeToDB(),
            ops.TimeMasking(True, 4),
        ]
    )
    return lambda i: chain(noise(2, 2000 + 37 * i, seed=i), key=i)


def text_job():
    chain = ops.Compose([ops.BertTokenizer(PIECES, lower_case=True), ops.ToPaddedIds(PIECES, 12)])
    words = ["The", "lamps,", "walking", "月", "Wálks", "unknown"]
    return lambda i: chain.batch([" ".join(np.random.default_rng([i, n]).choice(words, 5)) for n in range(3)])


@pytest.fixture
def _hasty_switches():
    before = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    yield
    sys.setswitchinterval(before)


def in_threads(job):
    start = threading.Barrier(THREADS)
    with ThreadPoolExecutor(THREADS, initializer=start.wait) as pool:
        return list(pool.map(job, range(CALLS)))


@pytest.mark.usefixtures("_hasty_switches")
@pytest.mark.parametrize("build", [image_job, audio_job, text_job])
def test_threads_get_the_results_of_one(build):
    alone = list(map(build(), range(CALLS)))
    np.testing.assert_equal(in_threads(build()), alone)
    assert len(set(map(repr, alone))) == CALLS


def test_threads_may_be_the_first_to_load_each_kernel():
    code = """
import numpy as np, test_threads as here
jobs = [here.image_job(), here.audio_job(), here.text_job()]
together = here.in_threads(lambda i: jobs[i % 3](i))
np.testing.assert_equal(together, [jobs[i % 3](i) for i in range(here.CALLS)])
"""
    subprocess.run([sys.executable, "-W", "error", "-c", code], cwd=Path(__file__).parent, check=True)
