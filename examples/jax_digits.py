"""Train a small classifier with and without augmentation, which runs inside the jitted step.

The data are the 1,797 handwritten digits of 8 x 8 pixels that scikit-learn ships (Alpaydin and Kaynak, UCI
Machine Learning Repository).

    pip install 'arrayprep[jax]' scikit-learn
"""

from functools import partial

import jax
import jax.numpy as jnp
import numpy as np
from sklearn.datasets import load_digits

from arrayprep import Inter, ops

BATCH, HIDDEN, RATE = 64, 128, 0.3
AUGMENT = ops.RandomAffine(
    10, translate=(-0.06, 0.06, -0.06, 0.06), scale=(0.9, 1.1), resample=Inter.BILINEAR
)


def predict(weights, images):
    first, bias, second = weights
    return jax.nn.relu(images.reshape(len(images), -1) @ first + bias) @ second


@partial(jax.jit, static_argnames="augment")
def step(weights, images, labels, key, rate, augment):
    for_batch, for_augment = jax.random.split(key)
    chosen = jax.random.randint(for_batch, (BATCH,), 0, len(images))
    images, labels = images[chosen], labels[chosen]
    if augment:
        images = AUGMENT.batch(images, key=for_augment)  # A draw for each image, and a new key each step.

    def loss(weights):
        return -jax.nn.log_softmax(predict(weights, images))[jnp.arange(BATCH), labels].mean()

    return jax.tree.map(lambda weight, slope: weight - rate * slope, weights, jax.grad(loss)(weights))


def train(images, labels, seed, steps, augment):
    first, second, *keys = jax.random.split(jax.random.key(seed), 2 + steps)
    draw = jax.nn.initializers.he_normal()
    weights = draw(first, (64, HIDDEN)), jnp.zeros(HIDDEN), draw(second, (HIDDEN, 10))
    for done, key in enumerate(keys):
        weights = step(weights, images, labels, key, RATE * (1 - done / steps), augment)
    return weights


def main(sizes=(50, 200, 1000), seeds=5, steps=1500):
    digits = load_digits()
    images, labels = jnp.asarray(digits.images / 16), jnp.asarray(digits.target)
    test_images, test_labels = images[1000:], labels[1000:]

    def accuracy(size, seed, augment):
        weights = train(images[:size], labels[:size], seed, steps, augment)
        return 100 * float(jnp.mean(predict(weights, test_images).argmax(axis=1) == test_labels))

    print(f"Accuracy on the last {len(test_labels)} digits: the mean (and the range) of {seeds} runs")
    for size in sizes:
        for name, augment in (("plain", False), ("augmented", True)):
            runs = [accuracy(size, seed, augment) for seed in range(seeds)]
            print(f"{size:5} digits, {name:9} {np.mean(runs):5.1f}% ({min(runs):.1f} to {max(runs):.1f})")


if __name__ == "__main__":
    main()
