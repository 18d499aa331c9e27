"""Runs the Cortex-M4F examples under QEMU. Usage: firmware_test.py SEMISUP WRITE_READINGS FOLDER"""

import csv
import re
import sys
import unittest
from pathlib import Path

from firmware import MODELS, Build, output_of

SEMISUP, WRITE_READINGS, FOLDER = (Path(word).resolve() for word in sys.argv[1:])
HEAP = r"alloc|^_?free|sbrk|^_Zn[wa]|^_Zd[la]"
EXCEPTIONS_AND_RTTI = r"__cxa_|_Unwind|__gxx_personality|__aeabi_unwind|^_ZT[IS]|dynamic_cast"


class FirmwareTest(unittest.TestCase):
    def run_and_check(self, firmware):
        """Gives the output, and the test errors in it by name."""
        symbols = firmware.symbols()
        self.assertIn("reset", symbols)
        # Our own names may hold these words; those of the C and C++ libraries may not.
        foreign = [name for name in symbols if "7semisup" not in name or name.startswith("_ZT")]
        for banned in (HEAP, EXCEPTIONS_AND_RTTI):
            self.assertEqual([name for name in foreign if re.search(banned, name)], [])
        self.assertLessEqual(max(firmware.sizes()), 128 * 1024)
        text = firmware.run()
        errors = re.findall(r"(.+): ([\d.]+)% test error", text)
        return text, {name: float(error) for name, error in errors}

    def test_learning_on_the_device_beats_the_baseline(self):
        text, errors = self.run_and_check(Build(FOLDER).firmware("learn"))
        for name in ("saas", "self-training", "co-training", "em"):
            self.assertLess(errors[name], errors["baseline"] / 2, text)
        needed = re.findall(r"saas: (\d+) bytes of arena", text)[0]
        self.assertIn(f"too small: the arena holds 1024 bytes, but this run needs {needed}\n", text)

    def test_exported_models_give_the_hosts_labels_and_adapt(self):
        build = Build(FOLDER)
        build.export_models(SEMISUP, WRITE_READINGS)
        text, errors = self.run_and_check(build.firmware("adapt"))
        field = build.outputs / "field.csv"
        field.write_text(output_of(WRITE_READINGS, "field"))
        for name in MODELS:
            lines = output_of(SEMISUP, "predict", build.outputs / f"{name}.safetensors", field)
            labels = "".join(row["label"] for row in csv.DictReader(lines.splitlines()))
            self.assertEqual(len(labels), 500)
            self.assertIn(f"{name} labels: {labels}\n", text)
        # The PC's processor changes the exported weights. The share is then 0.35 to 0.6.
        self.assertLess(errors["adapted"], 0.8 * errors["in the field"], text)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
