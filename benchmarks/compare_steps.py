"""Whole training steps beside PyTorch, eager and compiled."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import torch
from peers import pytorch_step as peer
from race import Bench, Row, Timer

# Name, flags and thread counts.
CASES = [
    ("ResNet18, 32x32x3, batch 100", "resnet18 --shape 32x32x3", [2]),
    ("ConvLarge, 32x32x3, batch 100", "conv-large --shape 32x32x3", [2]),
    ("SmallCnn, 28x28x1, batch 100", "small-cnn --shape 28x28x1", [2, 1]),
    ("MLP, 784 features, batch 100", "mlp --shape 784", [2, 1]),
    ("ResNet18, 17x23x3, batch 1", "resnet18 --shape 17x23x3 --batch 1", [2]),
    ("SmallCnn, 96x96x3, batch 25", "small-cnn --shape 96x96x3 --batch 25", [2]),
    ("SmallCnn, 17x23x24, batch 512", "small-cnn --shape 17x23x24 --batch 512", [2]),
    ("SmallCnn, 17x23x100, batch 1", "small-cnn --shape 17x23x100 --batch 1", [1]),
    ("MLP, 10 features, 2 classes, batch 512", "mlp --shape 10 --classes 2 --batch 512", [2]),
    (
        "MLP, 10,000 features, 100 classes, batch 25",
        "mlp --shape 10000 --classes 100 --batch 25",
        [2],
    ),
    ("MLP of width 64, 64 features, batch 25", "mlp --shape 64 --width 64 --batch 25", [1]),
]
SECONDS = 1


def has_bf16() -> bool:
    return any(flag in Path("/proc/cpuinfo").read_text() for flag in ("avx512_bf16", "amx_bf16"))


def peer_timer(flags: str) -> Timer:
    step = peer.make_step(peer.parser().parse_args(flags.split()))
    return partial(peer.median_step_seconds, step, SECONDS)


def own_seconds(bench: Bench, flags: str, threads: int) -> float:
    return float(bench.semisup(f"bench {flags} --seconds {SECONDS}", threads)["step_seconds"])


def rows(bench: Bench) -> Iterator[Row]:
    for name, model, thread_counts in CASES:
        for threads in thread_counts if bench.wanted in name else []:
            flags = f"--model {model}"
            torch.set_num_threads(threads)
            torch.compiler.reset()
            ours = partial(own_seconds, bench, flags, threads)
            forms = {"PyTorch, eager": flags, "torch.compile": f"{flags} --compile"}
            peers = {form: peer_timer(words) for form, words in forms.items()}
            row = bench.race(name, threads, ours, peers)
            if has_bf16() and "MLP" not in name:
                peers = {form: peer_timer(f"{forms[form]} --precision bf16") for form in forms}
                row.remark = f"{bench.race(name, threads, ours, peers).ratio:.2f}x bf16 autocast"
            yield row
