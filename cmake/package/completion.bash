# Bash completion for sinew. It asks the command itself for its commands, options and demos.
# In zsh: autoload -U bashcompinit && bashcompinit && source THIS_FILE

_sinew() {
    local program=${COMP_WORDS[0]} command=${COMP_WORDS[1]}
    local word=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} choices=
    if ((COMP_CWORD == 1)); then
        choices="--help $("$program" --help | awk '/^  sinew / { print $2 }')"
    elif [[ $word == -* ]]; then
        choices=$("$program" "$command" --help 2>/dev/null | grep -oE '^  (-., )?--[a-z-]+' | tr -d ,)
    elif [[ $previous == --* ]]; then
        choices=$("$program" --help | awk -v name="$previous" '$1 == name && $2 ~ /[|]/ { print $2 }' | tr '|' ' ')
    elif [[ $command == demo ]] && ((COMP_CWORD == 2)); then
        choices=$("$program" demo | awk '{ print $1 }')
    fi
    # shellcheck disable=SC2207
    COMPREPLY=($(compgen -W "$choices" -- "$word"))
}

complete -o default -F _sinew sinew
