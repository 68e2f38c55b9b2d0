# Completion for throng in bash. The program says what may come next.

_throng() {
    # Bash parts words at = and : as well. Join again what no blank parted.
    local words=() rest=${COMP_LINE:0:COMP_POINT} word i
    for ((i = 0; i <= COMP_CWORD; i++)); do
        [[ $i != 0 && $rest != [[:space:]]* ]] || words+=("")
        rest=${rest#"${rest%%[![:space:]]*}"}
        word=${rest:0:${#COMP_WORDS[i]}}
        words[-1]+=$word
        rest=${rest:${#word}}
    done

    local cur=$2 line files=
    COMPREPLY=()
    while IFS= read -r line; do
        if [[ $line == $'\t'* ]]; then
            files=$line
        else
            COMPREPLY+=("${line%%$'\t'*}")
        fi
    done < <("${1/#\~\//$HOME/}" --complete "${words[@]:1}" 2>/dev/null)

    [[ ${COMPREPLY[0]-} != *= ]] || compopt -o nospace
    if [[ -n $files ]] && declare -F _filedir >/dev/null; then
        # shellcheck disable=SC2034 # _filedir reads it, with any quote that was typed
        [[ ${words[-1]} == *[=:]* ]] || cur=${words[-1]}
        files=${files:1}
        _filedir "${files:+@($files)}"
    elif [[ -n $files ]]; then
        compopt -o default
    fi
}

complete -F _throng throng
