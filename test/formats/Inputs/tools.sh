# Shell functions for the tests of this folder.

# Prints the stacks of a profile, after its warnings.
stacks() { bough export --format folded "$@" 2>&1; }

# Prints a profile's total.
total() { bough top --json --system show "$@" | sed -n '1s/.*"total": \(-\?[0-9]*\).*/\1/p' | grep .; }

# Prints the message of a command that must fail with status 2.
fails() { bough "$@" 2>&1 && return 1; test $? = 2; }
