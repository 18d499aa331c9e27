"""Builds the Cortex-M4F examples, and runs them under QEMU."""

import argparse
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
QEMU = "qemu-system-arm -M mps2-an386 -display none -monitor none -serial none -semihosting -kernel"
# Header -> how `semisup fit` trains its model.
MODELS = {
    "network": "--strategy supervised --model small-cnn --width 4 --shape 1x64x1 --steps 1000",
    "linear": "--strategy supervised --model logistic",
}


def output_of(*command: str | Path) -> str:
    return subprocess.check_output(command, text=True, stdin=subprocess.DEVNULL)


@dataclass
class Firmware:
    path: Path

    def run(self) -> str:
        done = subprocess.run(
            [*QEMU.split(), self.path], capture_output=True, text=True, timeout=600
        )
        if done.returncode != 0:
            sys.exit(f"{done.stderr}{self.path.name} ended with status {done.returncode}")
        return done.stderr  # Where QEMU prints a semihosted program's text.

    def sizes(self) -> tuple[int, int]:
        """The bytes of flash and of RAM. The stack counts as zeroed data."""
        text, data, zeroed = output_of("arm-none-eabi-size", self.path).splitlines()[1].split()[:3]
        return int(text) + int(data), int(data) + int(zeroed)

    def symbols(self) -> list[str]:
        return output_of("arm-none-eabi-nm", "--format=just-symbols", self.path).split()


@dataclass
class Build:
    folder: Path

    def __post_init__(self) -> None:
        if not (self.folder / "build.ninja").exists():
            meson = output_of(ROOT / "scripts/need-meson").strip()
            cross = f"--cross-file={ROOT}/cross/cortex-m4f.ini"
            output_of(meson, "setup", self.folder, ROOT, cross, "-Dwerror=true")

    @property
    def outputs(self) -> Path:
        return self.folder / "examples/embedded"

    def export_models(self, semisup: Path, write_readings: Path) -> None:
        """Trains on this machine, and writes the headers that adapt.cpp includes."""
        readings = self.outputs / "lab.csv"
        readings.write_text(output_of(write_readings))
        for name, flags in MODELS.items():
            model, header = self.outputs / f"{name}.safetensors", self.outputs / f"{name}.hpp"
            output_of(
                semisup, "fit", readings, *flags.split(), "--out", model, "--overwrite", "--quiet"
            )
            output_of(
                semisup, "export", model, "--header", header, "--namespace", name, "--overwrite"
            )

    def firmware(self, name: str) -> Firmware:
        target = f"examples/embedded/{name}.elf"
        subprocess.run(
            ["ninja", "--quiet", "-C", self.folder, target], check=True, stdout=sys.stderr
        )
        return Firmware(self.folder / target)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="for the build")
    parser.add_argument("--adapt", type=Path, nargs=2, metavar=("SEMISUP", "WRITE_READINGS"))
    options = parser.parse_args()
    build = Build(options.folder)
    if options.adapt:
        build.export_models(*options.adapt)
    firmware = build.firmware("adapt" if options.adapt else "learn")
    flash, ram = firmware.sizes()
    print(f"{firmware.run()}code: {flash:,} bytes\nRAM: {ram:,} bytes, the stack included")


if __name__ == "__main__":
    main()
