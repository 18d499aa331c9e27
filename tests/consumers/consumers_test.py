"""Builds and runs app/ outside the checkout, in each way that a project can take semisup.

Usage: consumers_test.py SOURCE_FOLDER BUILD_FOLDER MESON. The wrap and the archive hold HEAD.
"""

import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

SOURCE, BUILD, MESON = map(Path, sys.argv[1:])
needs_git = unittest.skipUnless((SOURCE / ".git").exists(), "this is no git checkout")


class Consumers(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.app = Path(folder.name) / "app"
        shutil.copytree(Path(__file__).with_name("app"), self.app)
        self.subprojects = self.app / "subprojects"
        self.subprojects.mkdir()

    def call(self, *command, **variables):
        done = subprocess.run(
            command, cwd=self.app, env=os.environ | variables, capture_output=True, text=True
        )
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return done.stdout

    def build_and_run(self, folder):
        self.call("ninja", "-C", folder)
        self.assertEqual(self.call(f"{folder}/app"), "3 7\n")

    def check_subproject(self):
        self.call(MESON, "setup", "build", "--force-fallback-for=semisup")
        self.build_and_run("build")
        found = json.loads(self.call(MESON, "introspect", "build", "--all"))
        self.assertEqual([target["name"] for target in found["targets"]], ["app"])
        self.assertEqual((found["tests"], len(found["installed"])), ([], 1))
        words = shlex.split(
            json.loads((self.app / "build/compile_commands.json").read_text())[0]["command"]
        )
        flags = {word for word in words if word.startswith(("-f", "-m", "-O", "-D", "-W"))}
        mesons = {
            "-fdiagnostics-color=always",
            "-D_FILE_OFFSET_BITS=64",
            "-D_GLIBCXX_ASSERTIONS=1",
            "-Wall",
            "-Winvalid-pch",
        }
        self.assertLessEqual(flags - mesons, {"-fopenmp"})

    def test_subproject(self):
        (self.subprojects / "semisup").symlink_to(SOURCE)
        self.check_subproject()

    @needs_git
    def test_git_wrap(self):
        wrap = f"[wrap-git]\nurl = {SOURCE.as_uri()}\nrevision = HEAD\ndepth = 1\n"
        (self.subprojects / "semisup.wrap").write_text(wrap)
        self.check_subproject()

    @needs_git
    def test_dist_archive(self):
        self.call(MESON, "setup", "source", SOURCE, "-Dauto_features=disabled")
        self.call(MESON, "dist", "-C", "source", "--no-tests", "--allow-dirty", "--formats=gztar")
        (archive,) = self.app.glob("source/meson-dist/*.tar.gz")
        shutil.unpack_archive(archive, self.subprojects)
        next(self.subprojects.iterdir()).rename(self.subprojects / "semisup")
        self.check_subproject()

    def test_installed(self):
        root = self.app.parent / "root"
        self.call(MESON, "install", "-C", BUILD, "--no-rebuild", "--destdir", root)
        (command,) = root.rglob("bin/semisup")
        (description,) = root.rglob("semisup.pc")
        search = {"PKG_CONFIG_PATH": str(description.parent)}
        version = self.call("pkg-config", "--modversion", "semisup", **search)
        self.assertEqual(self.call(command, "--version"), version)
        with self.subTest("pkg-config"):
            self.call(MESON, "setup", "by-pkg-config", **search)
            self.build_and_run("by-pkg-config")
        with self.subTest("CMake"):
            self.call("cmake", "-GNinja", "-Bby-cmake", f"-DCMAKE_PREFIX_PATH={command.parents[1]}")
            self.build_and_run("by-cmake")


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
