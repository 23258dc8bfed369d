# Completion of @PROGRAM@ for bash, made from its --help.

# Adds those of its arguments that fit the word at the cursor.
_@PROGRAM@_words()
{
    local word settled=
    # Outside quotes, readline replaces only what follows the last equals sign.
    [[ $cur == [\"\']* ]] || settled=${cur%"${cur##*=}"}
    for word; do
        [[ $cur == [\"\']* ]] || printf -v word %q "$word"
        [[ $word != "${cur#[\"\']}"* ]] || COMPREPLY+=("${word#"$settled"}")
    done
}

_@PROGRAM@_offer()
{
    local offer program=${words[0]/#\~/$HOME}
    read -ra offer <<<"$1"
    case ${offer[0]-} in
    words) _@PROGRAM@_words "${offer[@]:1}" ;;
    runs) _filedir ulprun ;;
    files) _filedir ;;
    listed)
        mapfile -t offer < <("$program" "${offer[1]}" --json 2>/dev/null |
            sed -n "s/^ *\"${offer[2]}\": \"\(.*\)\".*/\1/p")
        _@PROGRAM@_words "${offer[@]}"
        ;;
    esac
}

_@PROGRAM@()
{
    local cur prev words cword split
    _init_completion -s -n : || return
    local commands=(@COMMANDS@)
    # By command, and then by option or by the number of the operand.
    local -A offers=(
@OFFERS@
    )

    local command=@PROGRAM@ operand=1 at=1
    if ((cword > 1)) && [[ " ${commands[*]} " == *" ${words[1]} "* ]]; then
        command=${words[at++]}
    fi
    for (( ; at < cword; at++)); do
        if [[ ${words[at]} != -* ]]; then
            ((++operand))
        elif [[ ${offers[$command ${words[at]}]-} ]]; then
            ((++at))
        fi
    done

    local next=${offers[$command $operand]-${offers[$command more]-}}
    if [[ $prev == -* && ${offers[$command $prev]-} ]] || $split; then
        _@PROGRAM@_offer "${offers[$command $prev]-}"
    elif [[ $cur == -* ]] || [[ ! $next && $cword -gt 1 ]]; then
        _@PROGRAM@_offer "${offers[$command options]}"
    else
        ((cword > 1)) || _@PROGRAM@_words "${commands[@]}"
        _@PROGRAM@_offer "$next"
    fi
} && complete -F _@PROGRAM@ @PROGRAM@
