"""Installs under a prefix that is given late and has spaces, moves the result, and uses it there."""

import json
import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

BUILD = Path(os.environ["BUILD_FOLDER"])
needs_window = unittest.skipUnless((BUILD / "bin/ulpscope").exists(), "the window is not built")


def output_of(*command, **settings):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **settings).stdout


class InstallationTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.folder = Path(folder.name)
        first = cls.folder / "first prefix"
        # Naming the only component spares install_manifest.txt, which lists the user's own installation.
        output_of(os.environ["CMAKE"], "--install", BUILD, "--prefix", first, "--component", "Unspecified")
        cls.prefix = first.rename(cls.folder / "moved (2)")
        cls.examples = cls.prefix / "share/ulpscope/examples"

    def test_the_worker_is_found_even_through_a_link(self):
        link = self.folder / "link"
        link.symlink_to(self.prefix / "bin/ulpscope-cli")
        found = json.loads(output_of(link, "devices", "--device", "pocl", "--json", cwd="/"))
        self.assertEqual(found["devices"][0]["platform"], "Portable Computing Language")

    def test_the_recorder_is_found_although_its_path_has_a_space(self):
        run = self.folder / "recording.ulprun"
        program = self.prefix / "bin/ulpscope-cli"
        output_of(program, "capture", "--save", run, "--", BUILD / "tests/ulpscope-client", "repeat", "2")
        self.assertEqual(json.loads(output_of(program, "show", run, "--json"))["recording"]["with_data"], 2)

    def test_each_program_has_a_manual_page(self):
        self.assertEqual({page.stem for page in self.prefix.glob("share/man/man1/*.1")},
                         {program.name for program in self.prefix.glob("bin/*")})

    def test_the_links_in_the_documentation_lead_to_installed_files(self):
        links = [page.parent / target for page in self.prefix.glob("share/doc/**/*.md")
                 for target in re.findall(r"\]\(([^):#]+)[#)]", page.read_text("utf-8"))]
        self.assertIn("limits.tsv", {link.name for link in links})
        self.assertEqual([link for link in links if not link.exists()], [])

    @needs_window
    def test_the_examples_lie_as_they_do_beside_the_built_programs(self):
        built = {run.name for run in BUILD.glob("share/ulpscope/examples/*.ulprun")}
        self.assertIn("cpu-vs-gpu.ulprun", built)
        self.assertEqual({run.name for run in self.examples.iterdir()}, built)

    @needs_window
    def test_an_example_is_exported(self):
        chart = self.folder / "chart.svg"
        output_of(self.prefix / "bin/ulpscope", "export", self.examples / "gelu-legacy-options.ulprun", "--out", chart)
        self.assertIn("gelu", chart.read_text("utf-8"))

    @needs_window
    @unittest.skipUnless(shutil.which("update-mime-database") and shutil.which("gio"), "needs the desktop's tools")
    def test_a_run_is_known_by_its_contents(self):
        share = self.prefix / "share"
        environment = os.environ | {"XDG_DATA_DIRS": f"{share}:/usr/share"}
        output_of("update-mime-database", share / "mime", env=environment)
        unnamed = shutil.copy(self.examples / "truncation.ulprun", self.folder / "unnamed")
        self.assertIn("application/x-ulpscope-run",
                      output_of("gio", "info", "--attributes=standard::content-type", unnamed, env=environment))


if __name__ == "__main__":
    unittest.main()
