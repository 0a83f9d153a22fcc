"""Time contenders in turns, so that a noisy machine treats them alike, and print ratios."""

import csv
import os
import statistics
import time

OURS = "arrayprep"


def take_turns(contenders, rounds):
    """Seconds per call of each contender, in each round, after one call to warm it up."""
    for run in contenders.values():
        run()
    seconds = {name: [] for name in contenders}
    for _ in range(rounds):
        for name, run in contenders.items():
            start = time.perf_counter()
            run()
            seconds[name].append(time.perf_counter() - start)
    return seconds


def compare(title, contenders, *, items, target=None, rounds=21):
    """Print each contender's median time per item, and our speed over that of the fastest peer."""
    seconds = take_turns(contenders, rounds)
    medians = {name: statistics.median(times) for name, times in seconds.items()}
    print(f"\n{title}")
    for name, median in sorted(medians.items(), key=lambda entry: entry[1]):
        print(f"  {name:<44}{median / items * 1e6:9.1f} us")
    rival = min((name for name in medians if not name.startswith(OURS)), key=medians.get)
    ratios = [theirs / ours for theirs, ours in zip(seconds[rival], seconds[OURS], strict=True)]
    low, middle, high = statistics.quantiles(ratios, n=4)
    verdict = "" if target is None else f"; target {target}x {'met' if middle >= target else 'MISSED'}"
    print(f"  => {middle:.2f}x {rival} (quartiles {low:.2f} to {high:.2f}){verdict}", flush=True)
    if path := os.environ.get("BENCHMARK_RESULTS"):
        with open(path, "a", newline="", encoding="utf-8") as file:
            csv.writer(file).writerow([title, medians[OURS] / items * 1e6, rival, middle])
    return middle
