"""Whole runs of the network strategies in PyTorch: SmallCnn on gray images, with the batches,
passes and kinds of augmentation that semisup's defaults have."""

import copy
import math
from collections.abc import Callable, Iterator
from itertools import chain, repeat

import torch
from torch import Tensor, nn
from torch.nn import functional

from .pytorch_step import small_cnn

BATCH, LABELED_BATCH, CLASSES = 100, 28, 10


def symmetric(count: int, limit: float) -> Tensor:
    return (2 * torch.rand(count) - 1) * limit


def shifted(images: Tensor, most: int) -> Tensor:
    count, _, height, width = images.shape
    windows = functional.pad(images, [most] * 4).unfold(2, height, 1).unfold(3, width, 1)
    down, across = torch.randint(2 * most + 1, (2, count))
    return windows[torch.arange(count), :, down, across]


def augmented(images: Tensor) -> Tensor:
    """For values from 0 to 1. It leaves out semisup's wave."""
    count, _, height, width = images.shape
    images = shifted(images, 1)
    warped = torch.randperm(count)[: count * 2 // 5]
    angle, shear, zoom = (symmetric(len(warped), limit) for limit in (0.26, 0.17, 0.2))
    cosine, sine, zero = zoom.exp() * angle.cos(), zoom.exp() * angle.sin(), 0 * angle
    maps = torch.stack([cosine, shear * cosine - sine, zero, sine, shear * sine + cosine, zero], 1)
    some = images[warped]
    grid = functional.affine_grid(maps.view(-1, 2, 3), list(some.shape), align_corners=False)
    images[warped] = functional.grid_sample(some, grid, align_corners=False)
    curve, gain, offset = (symmetric(count, limit).view(-1, 1, 1, 1) for limit in (1.5, 0.5, 0.25))
    toned = gain.exp() * images / (images + curve.exp() * (1 - images)) + offset
    down, across = (
        (torch.arange(side) - side * torch.rand(count, 1)).abs() < 0.215 * side
        for side in (height, width)
    )
    return toned.clamp_(0, 1).masked_fill_(down[:, None, :, None] & across[:, None, None], 0)


def batches(count: int, size: int) -> Iterator[Tensor]:
    orders = (torch.randperm(math.lcm(count, size)) % count for _ in repeat(None))
    return chain.from_iterable(order.split(size) for order in orders)


def entropy(logits: Tensor) -> Tensor:
    logs = logits.log_softmax(1)
    return -(logs.exp() * logs).sum(1).mean()


def squared_distance(logits: Tensor, targets: Tensor) -> Tensor:
    return 3 * (logits.softmax(1) - targets).square().sum(1).mean()


def on_simplex(rows: Tensor) -> Tensor:
    excess = (rows.sort(1, descending=True).values.cumsum(1) - 1) / torch.arange(1, CLASSES + 1)
    return (rows - excess.amax(1, keepdim=True)).clamp_min(0)


class Run:
    def __init__(self, labeled: Tensor, classes: Tensor, pool: Tensor, compiles: bool) -> None:
        self.labeled, self.classes, self.pool = labeled, classes, pool
        self.deviation, self.mean = torch.std_mean(pool)
        self.layers = nn.Sequential(*small_cnn(pool.shape[2], pool.shape[3], 1, CLASSES))
        self.layers.to(memory_format=torch.channels_last)  # type: ignore[call-overload]
        self.trained: Callable[[Tensor], Tensor] = self.layers
        if compiles:
            self.trained = torch.compile(self.layers, dynamic=False)

    def scaled(self, images: Tensor) -> Tensor:
        return ((images - self.mean) / self.deviation).contiguous(memory_format=torch.channels_last)

    def train(self, steps: int, loss: Callable[[Tensor], Tensor]) -> None:
        """From fresh weights. `loss` takes a step's unlabeled rows."""
        for layer in self.layers:
            getattr(layer, "reset_parameters", lambda: None)()
        optimizer = torch.optim.SGD(
            self.layers.parameters(), 0.05, 0.9, weight_decay=1e-3, nesterov=True, fused=True
        )
        for step, rows in zip(range(steps), batches(len(self.pool), BATCH), strict=False):
            self.ramp = math.exp(-5 * max(1 - step / steps / 0.3, 0) ** 2)
            optimizer.param_groups[0]["lr"] = 0.025 * (1 + math.cos(math.pi * step / steps))
            optimizer.zero_grad()
            torch.autograd.backward(loss(rows))
            optimizer.step()

    def beside_labels(self, unlabeled: Tensor, size: int = LABELED_BATCH) -> tuple[Tensor, Tensor]:
        """One pass gives the logits of some scaled rows, and the loss of some labeled ones."""
        rows = torch.randint(len(self.labeled), (size,))
        logits = self.trained(torch.cat([unlabeled, self.scaled(augmented(self.labeled[rows]))]))
        return logits[:-size], functional.cross_entropy(logits[-size:], self.classes[rows])

    def view(self, rows: Tensor) -> Tensor:
        return self.scaled(augmented(self.pool[rows]))

    @torch.no_grad()
    def guess(self, images: Tensor) -> Tensor:
        return self.trained(images).softmax(1)

    @torch.no_grad()
    def predict(self, images: Tensor) -> Tensor:
        self.layers.eval()
        logits = torch.cat([self.trained(self.scaled(part)) for part in images.split(BATCH)])
        self.layers.train()
        return logits.log_softmax(1)

    def label_pool(self) -> Tensor:
        for _ in range(44):  # Batch norm's statistics, on clean rows.
            self.guess(self.scaled(self.pool[torch.randint(len(self.pool), (BATCH,))]))
        return self.predict(self.pool)

    def supervised(self, steps: int) -> None:
        self.train(steps, lambda _: self.beside_labels(self.pool[:0], 64)[1])

    def saas(self, steps: int) -> None:
        """The start and two rounds have `steps` each, and the last phase twice as many."""
        self.supervised(steps)
        posterior = on_simplex(self.label_pool())

        def loss(rows: Tensor, searches: bool = True) -> Tensor:
            logits, labeled = self.beside_labels(self.view(rows))
            own = functional.cross_entropy(
                logits, posterior[rows] if searches else posterior[rows].argmax(1)
            )
            return (own + (entropy(logits) if searches else 0) + 0.3 * labeled) / 1.3

        for _ in range(2):
            self.train(steps, loss)
            posterior = on_simplex(posterior + self.label_pool())
        self.train(2 * steps, lambda rows: loss(rows, False))

    def pulled(self, rows: Tensor, targets: Tensor) -> Tensor:
        logits, labeled = self.beside_labels(self.view(rows))
        self.last_guesses = logits.detach().softmax(1)
        return labeled + self.ramp * squared_distance(logits, targets)

    def pi_model(self, steps: int) -> None:
        self.train(steps, lambda rows: self.pulled(rows, self.guess(self.view(rows))))

    def temporal_ensembling(self, steps: int) -> None:
        ensemble = torch.full((len(self.pool), CLASSES), 1e-9)

        def loss(rows: Tensor) -> Tensor:
            total = self.pulled(rows, functional.normalize(ensemble[rows], 1))
            ensemble[rows] = ensemble[rows].lerp(self.last_guesses, 0.4)
            return total

        self.train(steps, loss)

    def mean_teacher(self, steps: int) -> None:
        teacher = copy.deepcopy(self.layers)
        shares = (max(0.01, 1 / (step + 1)) for step in range(steps))

        def loss(rows: Tensor) -> Tensor:
            with torch.no_grad():
                torch._foreach_lerp_(
                    [*teacher.parameters()], [*self.layers.parameters()], next(shares)
                )
                targets = teacher(self.view(rows)).softmax(1)
            return self.pulled(rows, targets)

        self.train(steps, loss)
        self.layers.load_state_dict(teacher.state_dict())

    def fixmatch(self, steps: int) -> None:
        def loss(rows: Tensor) -> Tensor:
            confidence, labels = self.guess(self.scaled(shifted(self.pool[rows], 2))).max(1)
            logits, labeled = self.beside_labels(self.view(rows))
            losses = functional.cross_entropy(logits, labels, reduction="none")
            return labeled + self.ramp * (losses * (confidence >= confidence.mean())).mean()

        self.train(steps, loss)

    def vat(self, steps: int) -> None:
        def loss(rows: Tensor) -> Tensor:
            targets = self.guess(self.scaled(shifted(self.pool[rows], 2)))
            clean = self.view(rows)
            probe = (clean + 0.05 * torch.randn_like(clean)).requires_grad_()
            (slope,) = torch.autograd.grad(
                functional.cross_entropy(self.layers(probe), targets), probe
            )
            lengths = slope.square().mean((1, 2, 3), keepdim=True).sqrt() + 1e-20
            logits, labeled = self.beside_labels(clean + 0.1 * slope / lengths)
            own = functional.cross_entropy(logits, targets) + 0.3 * entropy(logits)
            return labeled + self.ramp * own

        self.train(steps, loss)
