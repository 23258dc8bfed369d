"""Writes the parts of a manual page that follow from a program's interface, in roff."""

import re


def plain(text):
    text = text.replace("\\", r"\e").replace("'", r"\(aq").replace('"', r"\(dq")
    text = re.sub(r"(?<![\w-])--?[\w-]*", lambda flag: flag[0].replace("-", r"\-"), text)
    return re.sub(r"^\.", r"\\&.", re.sub(r"`([^`]*)`", r"\\fB\1\\fR", text))


def literal(text):
    return r"\fB" + text.replace("-", r"\-") + r"\fR"


def with_value(option, names):
    head = ", ".join(map(literal, names))
    if not option.value:
        return head
    return head + r"\ " + ("|".join(map(literal, option.value.choices)) or rf"\fI{option.value.name}\fR")


def own_options(command):
    return [option for option in command.options if "--help" not in option.names]


def usage_of(command):
    required = [with_value(option, option.names[-1:]) for option in command.options if option.is_required]
    operands = re.sub(r"[A-Z]+", r"\\fI\g<0>\\fR", plain(command.usage.replace("[OPTIONS]", "")).strip())
    optional = [r"[\fIOPTION\fR...]"] if "[OPTIONS]" in command.usage else []
    return " ".join(filter(None, [operands, *required, *optional]))


def synopsis(program):
    lines = [] if "SUBCOMMAND" in program.usage else [f"{literal(program.name)} {usage_of(program)}"]
    lines += [f"{literal(program.name)} {literal(each.name)} {usage_of(each)}" for each in program.subcommands]
    return "\n.br\n".join(lines)


def commands(program):
    lines = []
    for command in program.subcommands:
        lines += [".TP", literal(command.name), plain(command.summary)]
        for operand in command.operands:
            lines += [".br", rf"\fI{operand.value.name}\fR: {plain(operand.text)}"] if operand.text else []
        if len(program.subcommands) > 1:
            lines += [".br", "Options: " + ", ".join(literal(each.names[-1]) for each in own_options(command)) + "."]
    return "\n".join(lines)


def describe(option):
    sentences = [plain(option.text if option.text.endswith((".", "?")) else option.text + ".")]
    for label, names in (("Needs", option.needs), ("Not with", option.excludes)):
        sentences += [f"{label} {', '.join(map(literal, names))}."] if names else []
    return " ".join(sentences)


def options(program):
    """Each option once, or once for each meaning that it has."""
    lines = []
    for option in program.options:
        lines += [".TP", with_value(option, option.names), describe(option)]
    meanings = {}
    for command in program.subcommands:
        for option in own_options(command):
            texts = meanings.setdefault(with_value(option, option.names), {})
            texts.setdefault(describe(option), []).append(command.name)
    lines.append(".SS Options of " + ("the commands" if len(program.subcommands) > 1 else program.subcommands[0].name))
    for head, texts in sorted(meanings.items()):
        scoped = [f"For {', '.join(map(literal, users))}: {text}" for text, users in texts.items()]
        lines += [".TP", head, "\n.br\n".join(scoped if len(texts) > 1 else texts)]
    return "\n".join(lines)


def sections(program):
    return {"SYNOPSIS": synopsis(program), "COMMANDS": commands(program), "OPTIONS": options(program)}
