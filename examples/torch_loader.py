"""Feed torch's DataLoader, and augment its batches as tensors."""

from pathlib import Path

import torch

from arrayprep import dataset, ops


class Photos(torch.utils.data.Dataset):
    def __init__(self, folder, transform):
        self.files, self.transform = dataset.ImageFolderDataset(folder), transform

    def __len__(self):
        return len(self.files)

    def __getitem__(self, index):
        image, label = self.files[index]
        return self.transform(image), int(label)


def main():
    # Each worker gets a branch of the op's random state, so no worker_init_fn is needed.
    crop = ops.Compose([ops.Decode(), ops.RandomResizedCrop(64)], seed=0)
    finish = ops.Compose([ops.RandomHorizontalFlip(), ops.ToTensor()], seed=1)
    photos = Photos(Path(__file__).with_name("photos"), crop)
    device = "cuda" if torch.cuda.is_available() else "cpu"
    for images, labels in torch.utils.data.DataLoader(photos, batch_size=5, shuffle=True, num_workers=2):
        images = finish.batch(images.to(device))
        print(type(images).__name__, tuple(images.shape), sorted(labels.tolist()))


if __name__ == "__main__":
    main()
