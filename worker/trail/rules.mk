# Compiled into the translator and into the runner.
PROGRAM_FOLDERS += worker/trail
