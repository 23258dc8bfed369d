# Completion of @PROGRAM@ for fish, made from its --help.

function __@PROGRAM@_in
    set -l words (commandline -opc)
    contains -- "$words[2]" $argv
end

function __@PROGRAM@_runs
    __fish_complete_path (commandline -ct | string replace -r -- '^--[\w-]+=' '') | string match -er '(?:/|\.ulprun)(?:\t|$)'
end

function __@PROGRAM@_listed --argument-names command field
    set -l program (commandline -opc)[1]
    $program $command --json 2>/dev/null | string replace -rf "^ *\"$field\": \"(.*)\".*" '$1'
end

complete -c @PROGRAM@ -f
@RULES@
