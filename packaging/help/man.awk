# The man page, from the rows of ./read.

function roff(text) {
    gsub(/\\/, "\\(rs", text)
    gsub(/-/, "\\-", text)
    gsub(/'/, "\\(aq", text)
    gsub(/~/, "\\(ti", text)
    gsub(/…/, "...", text)
    return "\\&" text
}

function bold(text) {
    return "\\fB" roff(text) "\\fR"
}

$1 == "version" {
    print ".TH TARE 1 " date " \"" $2 "\" \"User Commands\"\n.nh\n.ad l"
    print ".SH NAME\ntare \\- weigh a patch's effect on benchmarks\n.SH SYNOPSIS"
}

$1 == "text" && !is_described++ { print ".SH DESCRIPTION" }
$1 == "command" && !commands++  { print ".SH \"COMMANDS AND THEIR OPTIONS\"" }

$1 == "usage"   { print bold($2) "\n" (commands ? ".PP" : ".br") }
$1 == "text"    { print roff($2) }
$1 == "section" { print ".SH \"" toupper($2) "\"" }
$1 == "item"    { print ".TP 20\n" bold($2) "\n" roff($3) }
$1 == "command" { print ".SS \"tare " $2 "\"" }

$1 == "option" {
    print ".TP\n" ($2 ? bold($2) ", " : "") bold($3) ($4 ? " \\fI" roff($4) "\\fR" : "")
    print roff($5)
}

END {
    print ".SH \"SEE ALSO\"\nThe manual begins at\n.IR share/doc/tare/README.md ,"
    print "under the prefix that tare is installed in, such as\n.IR /usr ."
}
