"""Writes the part of each shell's completion that follows from a program's interface."""

import csv
import shlex
from pathlib import Path

CATALOGUE = Path(__file__).parents[2] / "resources/catalogue"


def catalogue_rows(name):
    lines = [line for line in (CATALOGUE / name).read_text("utf-8").splitlines() if not line.startswith("#")]
    return list(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE, restval=""))


def build_options():
    """The known flags, and the names of the standard sets that are not just one of those."""
    sets = [row["label"] for row in catalogue_rows("option-sets.tsv") if len(row["flags"].split()) != 1]
    return sets + [row["flag"] for row in catalogue_rows("build-flags.tsv")]


def offer(program, value, option=None):
    """What to complete a value with: runs, files, nothing, `words WORD...`, or `listed COMMAND JSON_FIELD`."""
    commands = {command.name: command for command in program.subcommands}
    if value.choices:
        return ["words", *value.choices]
    if value.name in ("RUN", "RUNS", "OLD", "NEW"):
        return ["runs"]
    if value.name == "FILE":
        return ["files"]
    if value.name == "SET":
        return ["words", *build_options()]
    if value.name in ("ID", "DEVICE") and "devices" in commands:
        return ["listed", "devices", "id"]
    if option == "--probe" and "probes" in commands:
        return ["listed", "probes", "name"]
    if option == "--suite":
        return offer(program, commands["run"].operands[0].value)
    return ["nothing"]


def first_sentence(text):
    return text.partition(". ")[0].removesuffix(".")


def bash(program):
    table = {}
    for command in [program, *program.subcommands]:
        table[f"{command.name} options"] = ["words", *(name for option in command.options for name in option.names
                                                       if name.startswith("--"))]
        for number, operand in enumerate(command.operands, 1):
            table[f"{command.name} {number}"] = offer(program, operand.value)
            if operand.repeats:
                table[f"{command.name} more"] = offer(program, operand.value)
        for option in command.options:
            for name in option.names if option.value else []:
                table[f"{command.name} {name}"] = offer(program, option.value, name)
    rows = [f"        [{shlex.quote(key)}]={shlex.quote(' '.join(words))}" for key, words in table.items()]
    return {"COMMANDS": " ".join(command.name for command in program.subcommands), "OFFERS": "\n".join(rows)}


def zsh_action(program, value, option=None):
    kind, *words = offer(program, value, option)
    actions = {"words": f"({' '.join(words)})", "runs": '_files -g "*.ulprun(-.)"', "files": "_files",
               "listed": f" _{program.name}_listed {' '.join(words)}", "nothing": " "}
    return ":" + value.name.replace(":", r"\:") + ":" + actions[kind]


def zsh_specifications(program, command):
    for option in command.options:
        text = first_sentence(option.text).replace("[", r"\[").replace("]", r"\]")
        excluded = f"({' '.join(option.excludes)})" if option.excludes else ""
        for name in option.names:
            head = excluded + ("*" if "Repeatable" in option.text else "") + name
            yield f"{head}=[{text}]{zsh_action(program, option.value, name)}" if option.value else f"{head}[{text}]"
    for operand in command.operands:
        yield ("*" if operand.repeats else "") + zsh_action(program, operand.value)


def zsh(program):
    cases = []
    for command in [*program.subcommands, program]:
        rows = [f"            {shlex.quote(each)}" for each in zsh_specifications(program, command)]
        cases += [f"    {'*' if command is program else command.name})", "        specifications=(", *rows, "        ) ;;"]
    commands = [shlex.quote(f"{each.name}:{first_sentence(each.summary)}") for each in program.subcommands]
    return {"COMMANDS": "\n".join(f"        {each}" for each in commands), "CASES": "\n".join(cases)}


def fish_quote(text):
    return "'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'"


def fish_candidates(program, value, option=None):
    kind, *words = offer(program, value, option)
    flags = {"words": f"-a '{' '.join(words)}'", "runs": f"-a '(__{program.name}_runs)'", "files": "-F",
             "listed": f"-a '(__{program.name}_listed {' '.join(words)})'", "nothing": ""}
    return flags[kind]


def fish(program):
    names = " ".join(command.name for command in program.subcommands)
    rules = [f"-n __fish_is_first_arg -a {each.name} -d {fish_quote(first_sentence(each.summary))}"
             for each in program.subcommands]
    for command in [program, *program.subcommands]:
        condition = f"not __{program.name}_in {names}" if command is program else f"__{program.name}_in {command.name}"
        for candidates in dict.fromkeys(fish_candidates(program, operand.value) for operand in command.operands):
            rules += [f"-n '{condition}' {candidates}"] if candidates else []
        for option in command.options:
            parts = [f"-l {name[2:]}" if name.startswith("--") else f"-s {name[1:]}" for name in option.names]
            if option.value:
                candidates = fish_candidates(program, option.value, option.names[-1])
                parts.append("-r -F" if candidates == "-F" else f"-x {candidates}".strip())
            rules.append(f"-n '{condition}' {' '.join(parts)} -d {fish_quote(first_sentence(option.text))}")
    return {"RULES": "\n".join(f"complete -c {program.name} {rule}" for rule in rules)}
