#!/usr/bin/env python3
"""Kills ulpscope-cli or a worker at random moments, and checks that no finished cell is lost and no process stays.

A cell counts as finished once the progress line has counted it. After each kill the run is resumed; whenever that
completes it, it must equal a run that nobody disturbed.
"""
import argparse
import contextlib
import json
import os
import pty
import random
import re
import select
import signal
import sqlite3
import subprocess
import sys
import tempfile
import time
from pathlib import Path

SUITE = ["run", "quick", "--device", "pocl", "--device", "host", "--samples", "50000"]
MARK = "ULPSCOPE_KILL_TEST"


def marked_processes():
    found = []
    for folder in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            if f"{MARK}={os.getpid()}".encode() in (folder / "environ").read_bytes().split(b"\0"):
                found.append(int(folder.name))
    return found


class Trial:
    def __init__(self, program, folder):
        self.program = program
        self.run = folder / "killed.ulprun"
        self.reference = folder / "reference.ulprun"
        self.environment = {**os.environ, MARK: str(os.getpid()), "XDG_CACHE_HOME": str(folder / "cache")}

    def call(self, *arguments):
        return subprocess.run([self.program, *arguments], env=self.environment, capture_output=True, text=True)

    def measured_cells(self):
        """As the program shows them, which also rolls back a transaction that was cut short."""
        if not self.run.exists():
            return {}
        shown = self.call("show", self.run, "--json")
        assert shown.returncode == 0, shown.stderr
        with contextlib.closing(sqlite3.connect(self.run)) as database:
            assert database.execute("PRAGMA integrity_check").fetchone() == ("ok",)
        return {(cell["probe"], cell["device"], cell["options"]): cell
                for cell in json.loads(shown.stdout)["results"] if cell["status"] == "ok"}

    def kill_once(self, delay, of_worker):
        """Returns how many cells were counted, and whether a process was there to kill."""
        arguments = ["resume", self.run, "--retry"] if self.run.exists() else [*SUITE, "--save", self.run]
        screen, terminal = pty.openpty()
        process = subprocess.Popen([self.program, *arguments], env=self.environment, stdout=subprocess.DEVNULL,
                                   stderr=terminal)
        os.close(terminal)
        shown = b""
        deadline = time.monotonic() + delay
        while process.poll() is None and (left := deadline - time.monotonic()) > 0:
            if select.select([screen], [], [], left)[0]:
                with contextlib.suppress(OSError):
                    shown += os.read(screen, 65536)
        victims = [pid for pid in marked_processes() if (pid != process.pid) == of_worker]
        if victims:
            with contextlib.suppress(ProcessLookupError):
                os.kill(random.choice(victims), signal.SIGKILL)
        process.wait()
        os.close(screen)
        counts = re.findall(rb"(\d+) of \d+ cells", shown)
        return (int(counts[-1]) if counts else 0), bool(victims)

    def check_nothing_stays(self):
        deadline = time.monotonic() + 10
        while marked_processes():
            assert time.monotonic() < deadline, f"left behind: {marked_processes()}"
            time.sleep(0.02)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program")
    parser.add_argument("--kills", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    random.seed(options.seed)
    with tempfile.TemporaryDirectory() as folder:
        trial = Trial(options.program, Path(folder))
        whole = json.loads(trial.call(*SUITE, "--save", trial.reference, "--json").stdout)["results"]
        start = time.monotonic()
        trial.call(*SUITE)
        usual = time.monotonic() - start
        kills = {False: 0, True: 0}
        completed = 0
        while sum(kills.values()) < options.kills:
            before = trial.measured_cells()
            of_worker = random.random() < 0.4
            counted, has_killed = trial.kill_once(random.uniform(0, 0.6 * usual), of_worker)
            kills[of_worker] += has_killed
            trial.check_nothing_stays()
            after = trial.measured_cells()
            assert before.items() <= after.items(), "a saved cell was lost or changed"
            assert len(after) >= len(before) + counted, f"{counted} cells were counted, and fewer saved"
            if len(after) == len(whole) or sum(kills.values()) == options.kills:
                if trial.run.exists():
                    assert trial.call("resume", trial.run, "--retry").returncode == 0
                    diff = trial.call("diff", "--strict", trial.reference, trial.run)
                    assert diff.returncode == 0, diff.stdout
                    trial.run.unlink()
                    completed += 1
        print(f"{kills[False]} kills of the program and {kills[True]} of a worker lost no cell and left no process. "
              f"{completed} resumed runs of {len(whole)} cells equal an undisturbed one.")


if __name__ == "__main__":
    sys.exit(main())
