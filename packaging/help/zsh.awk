# Completion for zsh, from the rows of ./read.

function quote(text) {
    gsub(/'/, "'\\''", text)
    return "'" text "'"
}

function plain(text) {
    gsub(/\[|\]|:/, "\\\\&", text)
    return text
}

function action(values) {
    if (values == "file") return "_files"
    if (values == "folder") return "_files -/"
    if (values == "revision") return "_tare_revisions"
    return values ? "(" substr(values, 2) ")" : " "
}

$1 == "command" {
    command = $2
    is_double = split(command, name, " ") == 2
    if (!offered[name[1]]++)
        first = first " " quote(name[1] (is_double ? "" : ":" $3))
    if (is_double)
        second[name[1]] = second[name[1]] " " quote(name[2] ":" $3)

    cases = cases (cases ? " ;;\n" : "") quote(command " ") "*)\n"
    cases = cases "    shift " 1 + is_double " words; (( CURRENT -= " 1 + is_double " ))\n"
    cases = cases "    _arguments -S '--help[Show help]'"
}

$1 == "usage" && $3 {
    cases = cases " " quote($3 == "command" ? "*::command:_tare_counted" : "*:argument:" action($3))
}

$1 == "option" {
    argument = $4 ? ":" plain($4) ":" action($6) : ""
    cases = cases " \\\n        " quote(($7 ? "*" : "") $3 ($4 ? "=" : "") "[" plain($5) "]" argument)
}

END {
    print "#compdef tare\n\n_tare_revisions() {"
    print "    compadd HEAD ${(f)\"$(git for-each-ref --format='%(refname:short)' 2>/dev/null)\"}\n}\n"
    print "_tare_counted() {\n    [[ $words[1] == -- ]] && shift words && (( CURRENT-- ))\n    _normal\n}\n"
    print "local -a names\ncase \"${words[2,CURRENT-1]} \" in\n" cases " ;;"
    for (word in second)
        print quote(word " ") ") names=(" second[word] "); _describe command names ;;"
    print "*) (( CURRENT == 2 )) && names=(" first ") && _describe command names ;;\nesac"
}
