# Completion for bash, from the rows of ./read: two tables, and the functions in complete.bash.

BEGIN { print "declare -gA _tare_options=() _tare_values=()" }

$1 == "command"          { command = $2; print "_tare_options['" command "']=--help" }
$1 == "usage" && command { print "_tare_values['" command "']='" $3 "'" }
$1 == "option"           { print "_tare_options['" command "']+=' " $3 "'" }
$1 == "option" && $4     { print "_tare_values['" command " " $3 "']='" $6 "'" }

END {
    while ((getline line <"packaging/help/complete.bash") > 0)
        print line
}
