"""Reads a program's commands, operands and options from what its --help prints."""

import re
import subprocess
from dataclasses import dataclass, field

# CLI11's form of a line, of which the window's is a part. A long head puts its text on the next line.
VALUE = r"(?: (?P<value>[A-Z][^\sa-wyz{]*?)(?::\{(?P<choices>[^}]*)\})?(?= |$))?"
NOTES = r"(?P<notes>(?: \.\.\.| x \d+| REQUIRED| (?:Needs|Excludes):(?: --[\w-]+)+)*)"
OPTION = re.compile(rf"  (?P<names>-[\w-]+(?:, ?-[\w-]+)*){VALUE}{NOTES}(?: +(?P<text>.*))?")
OPERAND = re.compile(rf"  (?P<name>[A-Z]+){VALUE}{NOTES}(?: +(?P<text>.*))?")
SUBCOMMAND = re.compile(r"  (?P<name>[a-z][a-z-]*)  +\S.*")
CHOICES_IN_WORDS = re.compile(r"((?:[\w-]+, )*[\w-]+ or [\w-]+)[.;,]")


@dataclass
class Value:
    name: str
    choices: list[str]


@dataclass
class Operand:
    value: Value
    text: str
    repeats: bool


@dataclass
class Option:
    names: list[str]
    value: Value | None
    text: str
    is_required: bool
    needs: list[str]
    excludes: list[str]


@dataclass
class Command:
    name: str
    summary: str
    usage: str  # What follows the name.
    operands: list[Operand]
    options: list[Option]
    subcommands: list["Command"] = field(default_factory=list)


def choices_of(line):
    if line["choices"]:
        return line["choices"].split(",")
    listed = CHOICES_IN_WORDS.match(line["text"] or "")
    return re.split(", | or ", listed[1]) if listed else []


def option_from(line):
    def named_after(label):
        names = re.search(rf"{label}:((?: --[\w-]+)+)", line["notes"])
        return sorted(names[1].split()) if names else []

    value = Value(line["value"].replace("TEXT", "WORD"), choices_of(line)) if line["value"] else None
    return Option(re.split(", ?", line["names"]), value, line["text"] or "", "REQUIRED" in line["notes"],
                  named_after("Needs"), named_after("Excludes"))


def operands_from(usage, lines):
    described = {line["name"]: line for line in map(OPERAND.fullmatch, lines) if line}
    operands = []
    for name, repeats in re.findall(r"([A-Z]+)(\]?\.\.\.|\(\dx\))?", re.sub(r"--[\w-]+ [A-Z]+", "", usage)):
        line = described.get(name)
        if name not in ("OPTION", "OPTIONS", "SUBCOMMAND"):
            value = Value(name, choices_of(line) if line else [])
            operands.append(Operand(value, line["text"] if line else "", bool(repeats)))
    return operands


def read_command(program, subcommand=None):
    """`program` is a path. The result has its subcommands, unless it is one."""
    words = [subcommand] if subcommand else []
    text = subprocess.run([program, *words, "--help"], check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout
    summary, _, rest = text.partition("Usage:")
    usages = re.findall(rf"^ +\S*{re.escape(program.name)} (.*)", rest.partition("\n\n")[0], re.MULTILINE)
    lines = re.sub(r"\n {12,}", "  ", rest).splitlines()
    usage = usages[0].removeprefix(f"{subcommand} ")
    command = Command(subcommand or program.name, " ".join(summary.split()), usage, operands_from(usage, lines),
                      [option_from(line) for line in map(OPTION.fullmatch, lines) if line])
    if not subcommand:
        names = [other.split()[0] for other in usages if other[0].islower()]
        names += [line["name"] for line in map(SUBCOMMAND.fullmatch, lines) if line]
        command.subcommands = [read_command(program, name) for name in dict.fromkeys(names)]
    return command
