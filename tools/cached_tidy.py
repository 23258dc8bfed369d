"""Runs clang-tidy on each folder of a compile database, unless the same content has passed before."""

import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PASSED = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "ulpscope-tidy"


def with_includes(sources: list[Path]) -> list[Path]:
    """Every file of the project that the sources include, however indirectly."""
    found: set[Path] = set()
    pending = list(sources)
    while pending:
        path = pending.pop()
        if path not in found and path.is_file():
            found.add(path)
            pending += [ROOT / name for name in re.findall(r'^#include "([^"]+)"', path.read_text(), re.MULTILINE)]
    return sorted(found)


def check(build: Path, sources: list[Path], flags: tuple[str, ...], system: str) -> bool:
    # The files of a folder share their headers, so reading them as one is several times faster. The static analyser
    # looks into included sources only under this name.
    unit = build / f"UnifiedSource-{'-'.join(sources[0].relative_to(ROOT).with_suffix('').parts)}.cpp"
    configuration = next(path for path in (folder / ".clang-tidy" for folder in sources[0].parents) if path.exists())
    digest = hashlib.sha256((system + " ".join(flags)).replace(str(ROOT), "").encode())
    for path in [ROOT / ".clang-tidy", configuration, *with_includes(sources)]:
        digest.update(str(path.relative_to(ROOT)).encode() + path.read_bytes())
    stamp = PASSED / digest.hexdigest()
    if stamp.exists():
        return True

    unit.write_text("".join(f'#include "{source}" // NOLINT(bugprone-suspicious-include)\n' for source in sources))
    result = subprocess.run(["clang-tidy-22", "--quiet", f"--config-file={configuration}", unit, "--", *flags],
                            check=False, capture_output=True, text=True)
    if result.returncode == 0:
        stamp.touch()
    else:
        print(result.stdout + result.stderr, flush=True)
    return result.returncode == 0


def main() -> int:
    build = Path(sys.argv[1]).resolve()
    units: dict[tuple[Path, tuple[str, ...]], list[Path]] = defaultdict(list)
    for entry in json.loads((build / "compile_commands.json").read_text()):
        source = Path(entry["file"])
        if build not in source.parents:
            words = shlex.split(entry["command"])
            flags = tuple(words[1:words.index("-o")])
            # Tests and benchmarks are not written to be compiled together.
            is_alone = source.relative_to(ROOT).parts[0] == "tests"
            units[source if is_alone else source.parent, flags].append(source)

    PASSED.mkdir(parents=True, exist_ok=True)
    packages = ["dpkg-query", "--show", "clang-tidy-22", "lib*-dev", "qt6-*-dev", "nlohmann-json3-dev"]
    system = subprocess.run(packages, check=False, capture_output=True, text=True).stdout
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        results = list(pool.map(lambda unit: check(build, sorted(unit[1]), unit[0][1], system), units.items()))
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
