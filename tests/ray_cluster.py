"""Pipelines on a real Ray with two nodes. `make test-ray` runs this file; `make test` does not."""

import fcntl
import os
import re
import signal
import socket
import struct
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from cases.vision import IMAGENET
from harness.images import PHOTOS
from harness.stored import LENGTHS, write_all

import arrayprep as ap
from arrayprep import dataset, ops
from arrayprep.dataset import ImageFolderDataset, NumpySlicesDataset
from arrayprep.dataset.ray import map_batches, to_ray

ROOT = Path(__file__).parents[1]
TRAIN = [ops.Decode(), *IMAGENET]
SIOCSIFFLAGS, IFF_UP = 0x8914, 1
QUICK_TO_MISS_A_NODE = {"health_check_period_ms": 1000}

pytestmark = pytest.mark.filterwarnings("default")


@pytest.fixture(scope="module", autouse=True)
def cluster():
    if os.geteuid() == 0:
        assert [name for _, name in socket.if_nameindex()] == ["lo"], "as root, use `make test-ray`"
        with socket.socket() as control:  # A new namespace starts with its loopback down.
            fcntl.ioctl(control, SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", IFF_UP))
    with tempfile.TemporaryDirectory(prefix="ray") as home, pytest.MonkeyPatch.context() as patch:
        # Without this file Ray asks the clouds' metadata servers where it is, even with reporting off.
        Path(home, "ray_bootstrap_config.yaml").write_text("{}")
        patch.setenv("HOME", home)
        patch.setenv("RAY_USAGE_STATS_ENABLED", "0")
        patch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")  # On any system, this means loopback only.
        patch.setenv("RAY_TMPDIR", home)
        import ray
        from ray.cluster_utils import Cluster

        nodes, each = Cluster(), {"num_cpus": 1, "node_ip_address": "127.0.0.1"}
        try:
            nodes.add_node(include_dashboard=False, _system_config=QUICK_TO_MISS_A_NODE, **each)
            nodes.add_node(**each)
            ray.init(nodes.address, _node_ip_address="127.0.0.1")
            assert [node["NodeManagerAddress"] for node in ray.nodes()] == ["127.0.0.1"] * 2
            yield nodes
        finally:
            ray.shutdown()
            nodes.shutdown()


@pytest.fixture
def ray():
    import ray

    return ray


def contents(rows, *names):
    return sorted(
        tuple((np.shape(row[name]), np.asarray(row[name]).tolist()) for name in names) for row in rows
    )


def photos():
    return ImageFolderDataset(PHOTOS, sampler=list(range(5)) * 8, shuffle=True, seed=0)


@pytest.mark.parametrize(("blocks", "batch_size"), [(1, 64), (7, 3)])
def test_any_partitioning_gives_the_local_epoch(blocks, batch_size):
    data = photos().map(TRAIN).filter(lambda label: label == 1, "label").map(ops.OneHot(2), "label")
    data.set_epoch(3)
    local = contents(data.create_dict_iterator(), "image", "label")
    remote = to_ray(data, epoch=3, override_num_blocks=blocks, batch_size=batch_size).take_all()
    assert len(local) == len({row["sample"] for row in remote}) == 24
    assert contents(remote, "image", "label") == local


def test_a_worker_that_is_killed_midway_changes_nothing(tmp_path):
    def die_once(image):
        (tmp_path / f"{os.getpid()}.worker").touch()
        with (tmp_path / "rows").open("ab") as rows:
            rows.write(b".")
        if (tmp_path / "rows").stat().st_size >= 15:
            try:
                (tmp_path / "killed").touch(exist_ok=False)
            except FileExistsError:
                return image
            os.kill(os.getpid(), signal.SIGKILL)
        return image

    remote = to_ray(photos().map([*TRAIN, die_once]), override_num_blocks=8, batch_size=2).take_all()
    assert contents(remote, "image", "label") == contents(
        photos().map(TRAIN).create_dict_iterator(), "image", "label"
    )
    assert (tmp_path / "killed").exists()
    assert (tmp_path / "rows").stat().st_size > 40
    assert len(list(tmp_path.glob("*.worker"))) >= 2


def test_rays_own_rows_get_the_local_draws(ray):
    files = [path.read_bytes() for path in sorted(PHOTOS.glob("*/*.jpg"))] * 2
    local = NumpySlicesDataset({"image": files, "id": range(10)}, seed=5).map(TRAIN)
    rows = ray.data.from_items([{"id": i, "image": file} for i, file in enumerate(files)]).repartition(3)
    remote = map_batches(rows, TRAIN, "image", id_column="id", seed=5).take_all()
    assert contents(remote, "id", "image") == contents(local.create_dict_iterator(), "id", "image")


def test_ragged_targets_and_strings():
    columns = {
        "image": [np.full((8 + i % 3, 9, 3), i, np.uint8) for i in range(9)],
        "boxes": [np.float32([[1, 1, 5, 6]] * (i % 3)).reshape(-1, 4) for i in range(9)],
        "name": ["x" * i for i in range(9)],
    }
    data = NumpySlicesDataset(columns).map(ops.RandomHorizontalFlip(), named=True)
    ap.set_seed(1)
    remote = to_ray(data, override_num_blocks=3, batch_size=2).take_all()
    ap.set_seed(1)
    assert contents(remote, *columns, "valid") == contents(data.create_dict_iterator(), *columns, "valid")


def test_errors_name_their_cause():
    with pytest.raises(ValueError, match="each row alone"):
        to_ray(photos().filter(lambda label: label, "label").batch(2))
    with pytest.raises(Exception, match=r"map 0 \(on image\) failed on sample 2 \(.*astronaut\.jpg\)"):
        to_ray(ImageFolderDataset(PHOTOS, sampler=[2]).map(IMAGENET)).take_all()


def test_the_manual(monkeypatch):
    monkeypatch.chdir(ROOT)
    blocks = re.findall(r"```py\n(.*?)```", (ROOT / "docs" / "ray.md").read_text("utf-8"), re.DOTALL)
    assert blocks
    exec("\n".join(blocks), {})


@pytest.mark.parametrize("texts", [["a b", "c déjà"], ["a b c", "d", "a very long token" * 9]])
def test_strings_arrive_as_they_were_made(ray, texts):
    given = ray.data.from_items(
        [{"id": i, "text": text} for i, text in enumerate(texts)], override_num_blocks=1
    )
    for step, expected in (ops.WhitespaceTokenizer(), str.split), (ops.CaseFold(), str):
        local = NumpySlicesDataset({"text": texts}, shuffle=False).map(step)
        for remote in map_batches(given, step, "text", id_column="id"), to_ray(local, id_column="id"):
            found = {row["id"]: np.asarray(row["text"]).tolist() for row in remote.take_all()}
            assert found == dict(enumerate(map(expected, texts)))


def test_tables_shards_and_batches_by_length(tmp_path):
    root, options = write_all(tmp_path), {"decode": True, "seed": 0}
    sources = [
        dataset.TableDataset(root / "table.csv", path_columns="image", **options),
        dataset.TableDataset(root / "*.parquet", buffer_bytes=2000, **options),
        dataset.TarDataset(root / "*.tar", **options).rename(["png", "cls"], ["image", "label"]),
    ]
    mixed = dataset.mix(sources).map(ops.RandomErasing(1.0, is_hwc=True))
    for data in mixed, sources[0].batch_by_length(30, known_lengths=LENGTHS):
        remote = to_ray(data, override_num_blocks=3).take_all()
        assert contents(remote, "image", "label") == contents(data.create_dict_iterator(), "image", "label")


def test_a_node_that_is_lost_midway_changes_nothing(cluster, ray, tmp_path):
    """It comes last, as the node does not return."""
    [doomed] = cluster.worker_nodes
    doomed_id, stuck, seen = doomed.node_id, tmp_path / "stuck", tmp_path / "seen"

    def stall_on_the_doomed_node(image):
        if ray.get_runtime_context().get_node_id() == doomed_id:
            with seen.open("ab") as rows:
                rows.write(b".")
            if seen.stat().st_size > 7:  # It has finished one block, and is inside the next.
                stuck.touch()
                time.sleep(300)
        elif not stuck.exists():
            time.sleep(1)  # Leave it some work.
        return image

    def built(*more):
        sampler = dataset.WeightedSampler([1, 2, 3, 4, 5], 60)
        decoded = ImageFolderDataset(PHOTOS, sampler=sampler, seed=0).map(ops.Decode())
        return decoded.cache(tmp_path / "cache").map([*IMAGENET, *more])

    with ThreadPoolExecutor(1) as pool:
        remote = pool.submit(
            to_ray(built(stall_on_the_doomed_node), override_num_blocks=12, batch_size=2).take_all
        )
        while not (stuck.exists() or remote.done()):
            time.sleep(0.1)
        cluster.remove_node(doomed, allow_graceful=False)
        rows = remote.result()
    assert stuck.exists()
    assert sorted(node["Alive"] for node in ray.nodes()) == [False, True]
    assert contents(rows, "image", "label") == contents(built().create_dict_iterator(), "image", "label")
