"""Functions and sources that a dataset sends to spawned processes."""

import os
import random
import time

import numpy as np

from arrayprep import ops

PICK = ops.RandomChoice([ops.Fill(n) for n in range(50)], seed=1)


def draws_and_pid(x):
    return np.array([x, PICK(0), np.random.randint(10**9), random.randrange(10**9)]), os.getpid()


def sleep(seconds):
    time.sleep(int(seconds))
    return seconds


class FailsThenDies:
    def __len__(self):
        return 3

    def __getitem__(self, index):
        if index == 1:
            raise KeyError("no such record")
        return os._exit(3) if index == 2 else index
