# Prints what zsh offers at the end of the line $2, with the completions in the folder $1.
# Only an interactive shell completes, so one is started on a terminal of its own.
zmodload zsh/zpty
export COMPLETIONS=$1 CANDIDATES=$(mktemp)
zpty shell zsh -f -i
zpty -w shell 'fpath=($COMPLETIONS $fpath); autoload -U compinit; compinit -D -u'
zpty -w shell 'compadd() { local -a found; if ((${@[(I)-[ODA]*]})); then builtin compadd "$@"; return; fi
    builtin compadd -O found "$@"; print -rl -- $found >>$CANDIDATES; builtin compadd "$@" }'
zpty -w shell 'finish() { kill -HUP $$ }; comppostfuncs=(finish)'
zpty -n -w shell "$2"$'\t'
zpty -r shell >/dev/null
cat $CANDIDATES
rm $CANDIDATES
