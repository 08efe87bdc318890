# Completion for fish, from the rows of ./read.

function quote(text) {
    gsub(/['\\]/, "\\\\&", text)
    return "'" text "'"
}

function offer(values) {
    if (values == "file") return " -F"
    if (values == "folder") return " -f -a '(__fish_complete_directories)'"
    if (values == "command") return " -f -a '(__fish_complete_subcommand --fcs-skip=2)'"
    if (values == "revision")
        return " -f -a 'HEAD (git for-each-ref --format=\"%(refname:short)\" 2>/dev/null)'"
    return values ? " -f -a " quote(substr(values, 2)) : " -f"
}

# A rule for when the words before the cursor, joined by spaces, match the pattern.
function rule(pattern, rest) {
    print "complete -c tare -n " quote("__tare_follows \"" pattern "\"") rest
}

BEGIN {
    print "function __tare_follows"
    print "    set -l words (commandline -opc)\n    set -e words[1]"
    print "    string match -qr -- \"^$argv[1]\\$\" \"$words\"\nend\n"
    print "complete -c tare -f"
}

$1 == "command" {
    within = $2 "( .*)?"
    if (split($2, name, " ") == 1)
        rule("(help)?", " -a " $2 " -d " quote($3))
    else if (!offered[name[1]]++)
        rule("(help)?", " -a " name[1])
    if (name[2])
        rule(name[1], " -a " name[2] " -d " quote($3))
}

$1 == "usage" && $3 { rule(within, offer($3)) }
$1 == "option"      { rule(within, " -l " substr($3, 3) ($4 ? " -r" offer($6) : "") " -d " quote($5)) }
