
_tare_offer() {
    mapfile -t COMPREPLY < <(compgen -W "$1" -- "$cur")
}

_tare_offer_values() {
    case $1 in
    file) _filedir ;;
    folder) _filedir -d ;;
    revision) _tare_offer "HEAD $(git for-each-ref --format='%(refname:short)' 2>/dev/null |
        grep -x '[[:alnum:]._/+-]*')" ;; # compgen would expand anything else.
    =*) _tare_offer "${1#=}" ;;
    esac
}

# The words that may follow $1 in a command's name.
_tare_offer_commands() {
    local name next=
    for name in "${!_tare_options[@]}"; do
        [[ $name == "$1"* ]] && name=${name#"$1"} && next+=" ${name%% *}"
    done
    _tare_offer "$next"
}

# Hands the line to the completion of the command that is to be counted, if that has begun.
_tare_delegate() {
    local at
    for ((at = 2; at < COMP_CWORD; at++)); do
        [[ ${COMP_WORDS[at]} == -- ]] && _command_offset $((at + 1)) && return 0
    done
    return 1
}

_tare() {
    # shellcheck disable=SC2034 # _init_completion sets them all.
    local cur prev words cword split
    _init_completion -s || return

    local name=${words[1]}
    [[ $cword -gt 2 && ${_tare_options[$name ${words[2]}]-} ]] && name+=" ${words[2]}"

    if [[ $cword == 1 && $cur == -* ]]; then
        _tare_offer "--help --version"
    elif [[ $cword == 1 || ($cword == 2 && $name == help) ]]; then
        _tare_offer_commands ""
    elif [[ ! ${_tare_options[${name:-none}]-} ]]; then
        [[ $cword == 2 ]] && _tare_offer_commands "$name "
    elif [[ ${_tare_values[$name]} == command ]] && _tare_delegate; then
        return
    elif [[ ${_tare_values[$name $prev]+known} ]]; then
        _tare_offer_values "${_tare_values[$name $prev]}"
    elif [[ $cur == -* || ! ${_tare_values[$name]} ]]; then
        _tare_offer "${_tare_options[$name]}"
    else
        _tare_offer_values "${_tare_values[$name]}"
    fi
}

complete -F _tare tare
