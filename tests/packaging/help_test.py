"""Holds the manual pages and the completions against the programs' --help, in the shells themselves."""

import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

BUILD = Path(os.environ["BUILD_FOLDER"])
SHARE = BUILD / "share"
PROGRAMS = [name for name in ("ulpscope-cli", "ulpscope") if (BUILD / "bin" / name).exists()]
BASH_COMPLETION = Path("/usr/share/bash-completion/bash_completion")


def output_of(*command, **settings):
    environment = os.environ | {"PATH": f"{BUILD}/bin:{os.environ['PATH']}"}
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, env=environment, **settings).stdout


def flags_by_command(program):
    """Read more loosely than the generator reads, so that a line which it cannot parse shows as missing."""
    names = re.findall(r"^  (?:     ulpscope )?([a-z]+) ", output_of(program, "--help"), re.MULTILINE)
    flags = re.compile(r"^ {1,6}(?:-\w, ?)?(--[\w-]+(?:,--[\w-]+)*)", re.MULTILINE)
    return {name: {flag for line in flags.findall(output_of(program, name, "--help")) for flag in line.split(",")}
            for name in set(names) - {program}}


FLAGS = {program: flags_by_command(program) for program in PROGRAMS}


class ManualPageTest(unittest.TestCase):
    def test_every_command_and_flag_has_an_entry(self):
        for program, commands in FLAGS.items():
            page = (SHARE / f"man/man1/{program}.1").read_text("utf-8").replace(r"\-", "-")
            heads = re.findall(r"\\fB([\w-]+)", " ".join(re.findall(r"^\.TP\n(.*)", page, re.MULTILINE)))
            self.assertTrue(commands)
            self.assertEqual(set(commands).union(*commands.values()) - set(heads), set())


class CompletionTests:
    """What all shells must do. A subclass says how its shell is asked."""

    def offered(self, line):
        with tempfile.TemporaryDirectory() as folder:
            for name in ("saved.ulprun", "saved.csv"):
                Path(folder, name).touch()
            lines = output_of(*self.command_for(line), cwd=folder).splitlines()
        # Shells differ in whether they repeat the flag, escape the word and describe it.
        return {re.sub(r"^--[\w-]+=(?=.)|\\|\t.*", "", each) for each in lines if each}

    def test_every_command_and_flag_is_offered(self):
        for program, commands in FLAGS.items():
            self.assertLessEqual(set(commands), self.offered(f"{program} "))
            for name, flags in commands.items():
                with self.subTest(name):
                    self.assertEqual(self.offered(f"{program} {name} --"), flags)

    def test_values_are_offered(self):
        cases = {"ulpscope-cli run q": {"quick"},
                 "ulpscope-cli run --type half bu": {"builtins"},
                 "ulpscope-cli run quick --type ": {"float", "double", "half"},
                 "ulpscope-cli run quick --type=d": {"double"},
                 "ulpscope-cli run quick --options=-cl-mad": {"-cl-mad-enable"},
                 "ulpscope-cli run quick --probe gel": {"gelu"},
                 "ulpscope-cli run quick --device hos": {"host"},
                 "ulpscope-cli run quick --samples ": set(),
                 "ulpscope-cli advise --suite im": {"images"},
                 "ulpscope-cli sweep x --inputs sa": {"saved.csv", "saved.ulprun"},
                 "ulpscope-cli show sa": {"saved.ulprun"},
                 "ulpscope-cli diff saved.ulprun sa": {"saved.ulprun"},
                 "ulpscope export saved.ulprun --paper l": {"letter"},
                 "ulpscope sa": {"saved.csv", "saved.ulprun"},
                 "ulpscope export saved.ulprun --metric u": {"ulp"}}
        for line, expected in cases.items():
            if line.split()[0] in PROGRAMS:
                with self.subTest(line):
                    self.assertEqual(self.offered(line), expected)


@unittest.skipUnless(BASH_COMPLETION.exists(), "bash-completion is not installed")
class BashTest(CompletionTests, unittest.TestCase):
    def command_for(self, line):
        program = line.split()[0]
        script = """source "$1"; source "$2"; compopt() { :; }
            COMP_LINE=$3 COMP_POINT=${#3} COMP_WORDS=("${@:4}") COMP_CWORD=$(($# - 4))
            "_$4"; printf '%s\\n' "${COMPREPLY[@]}" """
        words = line.replace("=", " = ").split(" ")
        return "bash", "-c", script, "bash", BASH_COMPLETION, SHARE / "bash-completion/completions" / program, line, *words

    def test_only_what_follows_an_equals_sign_is_replaced(self):
        self.assertEqual(self.offered("ulpscope-cli sweep x --options=-cl-std=CL2"), {"CL2.0"})


@unittest.skipUnless(shutil.which("zsh"), "zsh is not installed")
class ZshTest(CompletionTests, unittest.TestCase):
    def command_for(self, line):
        return "zsh", "-f", Path(__file__).resolve().with_name("zsh_candidates.zsh"), SHARE / "zsh/site-functions", line


@unittest.skipUnless(shutil.which("fish"), "fish is not installed")
class FishTest(CompletionTests, unittest.TestCase):
    def command_for(self, line):
        completions = SHARE / f"fish/vendor_completions.d/{line.split()[0]}.fish"
        return "fish", "--no-config", "-c", "source $argv[1]; complete -C $argv[2]", completions, line


if __name__ == "__main__":
    unittest.main()
