"""Makes manual pages and shell completions from the programs' own --help, so that they cannot fall behind it."""

import argparse
import re
from pathlib import Path

import completion
import manual_page
from interface import read_command

TEMPLATES = Path(__file__).parent / "templates"


def fill(template, fields, path):
    text = (TEMPLATES / template).read_text("utf-8")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(re.sub(r"@([A-Z]+)@", lambda field: fields[field[1]], text), "utf-8")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--version", required=True)
    parser.add_argument("--date", required=True)
    parser.add_argument("--out", type=Path, required=True, help="a folder to lay out as /usr/share is")
    parser.add_argument("programs", type=Path, nargs="+")
    arguments = parser.parse_args()

    out = arguments.out
    release = {"VERSION": arguments.version, "DATE": arguments.date}
    for helper in "ulpscope-worker.1", "ulpscope-compiler.1":
        fill(helper, release, out / "man/man1" / helper)
    for program in map(read_command, arguments.programs):
        name = program.name
        fill(f"{name}.1", release | manual_page.sections(program), out / f"man/man1/{name}.1")
        for shell, path in ((completion.bash, f"bash-completion/completions/{name}"),
                            (completion.zsh, f"zsh/site-functions/_{name}"),
                            (completion.fish, f"fish/vendor_completions.d/{name}.fish")):
            fill(f"completion.{shell.__name__}", {"PROGRAM": name} | shell(program), out / path)


if __name__ == "__main__":
    main()
