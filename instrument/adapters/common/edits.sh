# shellcheck shell=bash
# The edits that each adapter's annotate.sh makes to its copy of an interpreter's sources.
#
# An edit starts with its NAME and its FILE. If it finds no line to change, the script stops and
# gives both, because an interpreter that lacks a hook would still build, and only fuzz worse.
# A PATTERN is an extended regular expression, and the edit changes every line that matches it.
# CODE is inserted as it is, while a REPLACEMENT is sed's, so & in it stands for the match.

die() {
    echo "annotate: $*" >&2
    exit 1
}

# begin_edits FOLDER VERSION: says where the files are, and which version the edits were written for.
begin_edits() {
    edits_folder=$1 edits_version=$2
}

# line_after NAME FILE PATTERN CODE: adds a line below each one that matches.
line_after() {
    apply_edit "$1" "$2" "$3" "a\\$newline${4//\\/\\\\}"
}

# first_line NAME FILE CODE
first_line() {
    apply_edit "$1" "$2" '^' "i\\$newline${3//\\/\\\\}" 1
}

# last_line NAME FILE CODE
last_line() {
    apply_edit "$1" "$2" '^' "a\\$newline${3//\\/\\\\}" '$'
}

# start_of_line NAME FILE PATTERN CODE: adds no line, so stack traces keep the original's numbers.
start_of_line() {
    apply_edit "$1" "$2" "$3" "$(substitution '^' "$(literally "$4") ")"
}

# end_of_line NAME FILE PATTERN CODE: also adds no line.
end_of_line() {
    apply_edit "$1" "$2" "$3" "$(substitution '$' " $(literally "$4")")"
}

# replace NAME FILE PATTERN REPLACEMENT: replaces the first match in each line.
replace() {
    apply_edit "$1" "$2" "$3" "$(substitution "$3" "$4")"
}

# replace_between NAME FILE FIRST LAST PATTERN REPLACEMENT: replaces only from a line that matches
# FIRST to the next one that matches LAST.
replace_between() {
    local range
    range=$(address "$3"),$(address "$4")
    require_line "$1" "$2" "$3"
    require_line "$1" "$2" "$4" "$range" # a range with no end would take in the rest of the file
    apply_edit "$1" "$2" "$5" "$(substitution "$5" "$6")" "$range"
}

# once EDIT...: makes the edit, which also fails if several lines match.
once() {
    local must_be_unique=true
    "$@"
}

# The rest is not for adapters to call.

must_be_unique=false
newline=$'\n'
delimiter=$'\001' # no pattern has this character, so none needs to escape it

address() {
    printf '\\%s' "$delimiter$1$delimiter"
}

substitution() {
    printf 's%s' "$delimiter$1$delimiter$2$delimiter"
}

literally() {
    local text=${1//\\/\\\\}
    printf %s "${text//&/\\&}"
}

refuse_edit() {
    die "the edit '$1' does not apply: $2 $3.${newline}This adapter is written for" \
        "$edits_version; use that version, or change the edit in its annotate.sh."
}

# require_line NAME FILE PATTERN [RANGE]
require_line() {
    local count where=''
    [[ ${4-} == *,* ]] && where=' in the range to edit'
    [[ -f $edits_folder/$2 ]] || refuse_edit "$1" "$2" "is missing"
    [[ -s $edits_folder/$2 ]] || refuse_edit "$1" "$2" "is empty"
    count=$(sed -En "${4-} { $(address "$3") = }" "$edits_folder/$2") ||
        die "the edit '$1' of $2 has a pattern that sed refuses"
    count=$(wc --words <<<"$count")
    ((count > 0)) || refuse_edit "$1" "$2" "has no line like '$3'$where"
    if $must_be_unique && ((count > 1)); then
        refuse_edit "$1" "$2" "has $count lines like '$3'$where, and must have one"
    fi
}

# apply_edit NAME FILE PATTERN COMMAND [RANGE]: runs sed's COMMAND on the lines that match.
apply_edit() {
    require_line "$1" "$2" "$3" "${5-}"
    sed -Ei "${5-} { $(address "$3") $4$newline}" "$edits_folder/$2" ||
        die "sed cannot make the edit '$1' of $2"
}
