#compdef @PROGRAM@
# Completion of @PROGRAM@ for zsh, made from its --help.

_@PROGRAM@_listed() {
    local -a names=(${(f)"$($~program $1 --json 2>/dev/null | sed -n "s/^ *\"$2\": \"\(.*\)\".*/\1/p")"})
    compadd -a names
}

_@PROGRAM@() {
    local program=$words[1] command= result=1
    local -a specifications subcommands=(
@COMMANDS@
    )
    if ((CURRENT == 2)); then
        _describe command subcommands && result=0
    elif [[ -n ${(M)subcommands:#${words[2]}:*} ]]; then
        command=$words[2]
        shift words
        ((CURRENT--))
    fi
    case $command in
@CASES@
    esac
    _arguments -S : $specifications || return result
}

_@PROGRAM@ "$@"
