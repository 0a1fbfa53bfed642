# Bash completion for trigex. Commands, options and builtins come from the program's own help,
# so they are always those of the version that is installed.
# shellcheck shell=bash

_trigex_words() {
    mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -W "$1" -- "$2")
}

# Folders, and files with one of the endings, as in "svg|png". "*" is any file.
_trigex_files() {
    local path
    compopt -o filenames 2>/dev/null
    while IFS= read -r path; do
        if [[ -d $path || $1 == '*' || ${path,,} =~ \.($1)$ ]]; then
            COMPREPLY+=("$path")
        fi
    done < <(compgen -f -- "$2")
}

_trigex_commands() {
    "$1" --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]*\) .*/\1/p'
}

# One line for each option, as in " -o, --output FILE".
_trigex_labels() {
    "$1" "$2" --help | sed -n '/^Options:/,$s/^ \( -[^ ]*\( [^ ]\{1,\}\)*\).*/\1/p'
}

_trigex_options() {
    _trigex_labels "$1" "$2" | grep -oE -e ' --?[a-z][a-z-]*'
}

_trigex_topics() {
    local group
    for group in $("$1" --help | tail -n 1); do
        echo "$group"
        "$1" help "$group" | tail -n +2 | sed '/^ *†/d; s/†//g' | tr -d '!?'
    done
}

_trigex() {
    local program=${1/#\~/$HOME} word=$2 previous=$3 commands command='' each label
    local -x LANGUAGE=en # the help is read by its English headings
    COMPREPLY=()
    [[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD - 2]}

    commands=$(_trigex_commands "$program")
    for each in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
        if [[ -z $command && $'\n'$commands$'\n' == *$'\n'"$each"$'\n'* ]]; then
            command=$each
        fi
    done

    if [[ $previous == -* ]]; then
        label=$(_trigex_labels "$program" "${command:-repl}" | grep -F -e " $previous " -e " $previous,")
        case ${label##* } in
        FILE | FILE... | *.xml) _trigex_files '*' "$word" && return ;;
        [A-Z]*) return ;;
        esac
    fi

    case $command:$word in
    :-*) _trigex_words "--version $(_trigex_options "$program" repl)" "$word" ;;
    *:-*) _trigex_words "$(_trigex_options "$program" "$command")" "$word" ;;
    :*) _trigex_words "$commands" "$word" ;;
    help:*) _trigex_words "$commands $(_trigex_topics "$program")" "$word" ;;
    *)
        case $("$program" "$command" --help | head -n 1) in
        *LOG* | *FILE*) _trigex_files '*' "$word" ;;
        *PACK*) _trigex_files xml "$word" ;;
        *PATH*) _trigex_files trigex "$word" ;;
        esac
        ;;
    esac
}

complete -F _trigex trigex
