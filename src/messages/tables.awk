# Turns the catalogue into source: awk -v language=c|js -f tables.awk zh_CN.po
#
# A PO string is also a string of C and of JavaScript, so building needs no gettext. The folders
# that an entry refers to decide which tables get it.

function add(table) {
    if (!(table in added))
        rows[table] = rows[table] (language == "c" ? "    {" english ", " chinese "},\n" \
                                                   : "  " english ": " chinese ",\n")
    added[table] = 1
}

function end_entry(    count, folder, i) {
    count = is_fuzzy || chinese == "\"\"" ? 0 : split(folders, folder, " ")
    for (i = 1; i <= count; i++)
        add(folder[i] ~ /^examples/ ? "pages" : folder[i] ~ /^src\/cli/ ? "command" : "library")
    split("", added)
    folders = english = chinese = is_fuzzy = ""
}

function joined(string, more) {
    return substr(string, 1, length(string) - 1) substr(more, 2)
}

function print_c_table(table) {
    printf "\nconst tx_translation tx_%s_catalogue[] = {\n%s    {0, 0},\n};\n", table, rows[table]
}

/^#: /      { folders = folders substr($0, 3) }
/^#,.*fuzzy/ { is_fuzzy = 1 }
/^msgid /   { english = substr($0, 7) }
/^msgstr /  { chinese = substr($0, 8) }
/^"/        { if (chinese == "") english = joined(english, $0); else chinese = joined(chinese, $0) }
/^$/        { end_entry() }

END {
    end_entry()
    if (language == "c") {
        print "#include \"messages/catalogue.h\""
        print_c_table("library")
        print_c_table("command")
    } else {
        printf "export default {\n%s};\n", rows["pages"]
    }
}
