"""Feed a pretrained ResNet, and check its top five classes against those from timm's own preprocessing.

It needs `pip install timm`, and downloads the model (47 MB). Name photos to use them instead of ours.
"""

import sys
from pathlib import Path

import numpy as np
import timm
import torch
from PIL import Image

import arrayprep as ap
from arrayprep import functional as F, ops


def main():
    paths = [*map(Path, sys.argv[1:])] or sorted(Path(__file__).with_name("photos").glob("*/*.jpg"))
    model = timm.create_model("hf-hub:timm/resnet18.a1_in1k", pretrained=True).eval()
    config = timm.data.resolve_model_data_config(model)

    transform = timm.data.create_transform(**config)
    from_bytes = ops.Compose([ops.Decode(), ap.convert(transform)])
    ours = torch.from_numpy(from_bytes.batch([F.read_file(path) for path in paths]))
    theirs = torch.stack([transform(Image.open(path).convert("RGB")) for path in paths])
    with torch.inference_mode():
        our_top, their_top = (model(images).topk(5).indices.tolist() for images in (ours, theirs))

    name_of = timm.data.ImageNetInfo().index_to_description
    for path, found, expected in zip(paths, our_top, their_top, strict=True):
        names = ", ".join(name_of(index).split(",")[0] for index in found)
        print(f"{path.name:<16}{'same' if found == expected else 'DIFFERS':<9}{names}")
    levels = (ours - theirs).abs().numpy() * np.reshape(config["std"], (3, 1, 1)) * 255
    print(f"Pixels differ by at most {levels.max():.0f} of 255 levels, and by {levels.mean():.3f} on average")
    return our_top != their_top


if __name__ == "__main__":
    sys.exit(main())
