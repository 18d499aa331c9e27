"""Times whole training steps in PyTorch, with the options and JSON of `semisup bench`."""

import argparse
import json
import statistics
import time
from collections.abc import Callable

import torch
from torch import Tensor, nn


class Residual(nn.Module):
    """A pre-activation block; a 1x1 convolution carries the shortcut when the shape changes."""

    def __init__(self, inputs: int, outputs: int, stride: int) -> None:
        super().__init__()
        self.activate = nn.Sequential(nn.BatchNorm2d(inputs), nn.ReLU(inplace=True))
        self.branch = nn.Sequential(
            *normalized(inputs, outputs, nn.ReLU(inplace=True), stride=stride),
            nn.Conv2d(outputs, outputs, 3, padding=1, bias=False),
        )
        reshapes = stride != 1 or inputs != outputs
        self.shortcut = nn.Conv2d(inputs, outputs, 1, stride, bias=False) if reshapes else None

    def forward(self, images: Tensor) -> Tensor:
        activated = self.activate(images)
        result: Tensor = self.branch(activated)
        result += self.shortcut(activated) if self.shortcut else images
        return result


def normalized(
    inputs: int, outputs: int, activation: nn.Module, size: int = 3, stride: int = 1, pad: int = 1
) -> list[nn.Module]:
    convolution = nn.Conv2d(inputs, outputs, size, stride, pad, bias=False)
    return [convolution, nn.BatchNorm2d(outputs), activation]


def pooled_head(channels: int, classes: int) -> list[nn.Module]:
    return [nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Linear(channels, classes)]


def resnet18(channels: int, classes: int) -> list[nn.Module]:
    layers = normalized(channels, 64, nn.ReLU(inplace=True))
    for inputs, outputs, stride in [(64, 64, 1), (64, 128, 2), (128, 256, 2), (256, 512, 2)]:
        layers += [Residual(inputs, outputs, stride), Residual(outputs, outputs, 1)]
    return layers + pooled_head(512, classes)


def conv_large(channels: int, classes: int) -> list[nn.Module]:
    leaky = nn.LeakyReLU(0.1, inplace=True)
    layers: list[nn.Module] = []
    for inputs, width in [(channels, 128), (128, 256)]:
        for block_inputs in (inputs, width, width):
            layers += normalized(block_inputs, width, leaky)
        layers += [nn.MaxPool2d(2), nn.Dropout(0.5)]
    for inputs, outputs, size in [(256, 512, 3), (512, 256, 1), (256, 128, 1)]:
        layers += normalized(inputs, outputs, leaky, size, pad=0)
    return layers + pooled_head(128, classes)


def small_cnn(height: int, width: int, channels: int, classes: int) -> list[nn.Module]:
    layers: list[nn.Module] = []
    for inputs, outputs in [(channels, 16), (16, 32), (32, 64)]:
        layers += [*normalized(inputs, outputs, nn.ReLU(inplace=True)), nn.MaxPool2d(2)]
    return [*layers, nn.Flatten(), nn.Linear((height // 8) * (width // 8) * 64, classes)]


def mlp(features: int, hidden: int, classes: int) -> list[nn.Module]:
    layers: list[nn.Module] = []
    for inputs in (features, hidden):
        layers += [nn.Linear(inputs, hidden), nn.ReLU(inplace=True)]
    return [*layers, nn.Linear(hidden, classes)]


def make_step(options: argparse.Namespace) -> Callable[[], None]:
    height, width, channels = ([1, 1] + [int(side) for side in options.shape.split("x")])[-3:]
    features = height * width * channels
    builders: dict[str, Callable[[], list[nn.Module]]] = {
        "resnet18": lambda: resnet18(channels, options.classes),
        "conv-large": lambda: conv_large(channels, options.classes),
        "small-cnn": lambda: small_cnn(height, width, channels, options.classes),
        "mlp": lambda: mlp(features, options.width, options.classes),
    }
    model: nn.Module = nn.Sequential(*builders[options.model]()).to(options.device)
    if options.model == "mlp":
        batch = torch.randn(options.batch, features)
    else:
        model = model.to(memory_format=torch.channels_last)  # type: ignore[call-overload]
        batch = torch.randn(options.batch, height, width, channels).permute(0, 3, 1, 2)
    batch = batch.to(options.device)
    labels = torch.randint(options.classes, (options.batch,), device=options.device)
    optimizer = torch.optim.SGD(model.parameters(), lr=1e-4, momentum=0.9, fused=True)

    def plain_loss() -> Tensor:
        return nn.functional.cross_entropy(model(batch), labels)

    def bf16_loss() -> Tensor:
        with torch.autocast(options.device, torch.bfloat16):
            return plain_loss()

    loss = bf16_loss if options.precision == "bf16" else plain_loss
    if options.compile:
        loss = torch.compile(loss, mode="reduce-overhead")

    def step() -> None:
        optimizer.zero_grad()
        torch.autograd.backward(loss())
        optimizer.step()

    return step


def median_gpu_step_seconds(step: Callable[[], None], seconds: float) -> float:
    """Waits for the GPU once per group of steps. The first group tunes and records CUDA graphs."""
    group = 50

    def steps() -> None:
        for _ in range(group):
            step()
        torch.cuda.synchronize()

    torch.backends.cudnn.benchmark = True
    torch.backends.cudnn.allow_tf32 = False  # As in semisup, float32 keeps all its bits.
    return median_step_seconds(steps, seconds) / group


def median_step_seconds(step: Callable[[], None], seconds: float) -> float:
    step()
    times: list[float] = []
    deadline = time.perf_counter() + seconds
    while len(times) < 3 or time.perf_counter() < deadline:
        start = time.perf_counter()
        step()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def parser() -> argparse.ArgumentParser:
    flags = argparse.ArgumentParser(description=__doc__)
    flags.add_argument("--model", required=True)
    flags.add_argument("--shape", required=True)
    flags.add_argument("--batch", type=int, default=100)
    flags.add_argument("--classes", type=int, default=10)
    flags.add_argument("--width", type=int, default=256)
    flags.add_argument("--threads", type=int, default=torch.get_num_threads())
    flags.add_argument("--seconds", type=float, default=3)
    flags.add_argument("--device", choices=["cpu", "cuda"], default="cpu")
    flags.add_argument("--precision", choices=["float32", "bf16"], default="float32")
    flags.add_argument("--compile", action="store_true", help="torch.compile, with CUDA graphs")
    return flags


def main() -> None:
    options = parser().parse_args()
    torch.set_num_threads(options.threads)
    median = median_gpu_step_seconds if options.device == "cuda" else median_step_seconds
    seconds = median(make_step(options), options.seconds)
    result = {
        "samples_per_second": options.batch / seconds,
        "version": torch.__version__,
    }
    print(json.dumps(result))


if __name__ == "__main__":
    main()
