# Turns the catalogue into source: awk -v language=c|js -f tables.awk zh_CN.po
#
# A PO string is also a string of C and of JavaScript, so building needs no gettext. The parts that
# an entry refers to decide which table gets it; the command also reads the library's.

function end_entry(    row, table) {
    row = language == "c" ? "    {" english ", " chinese "},\n" : "  " english ": " chinese ",\n"
    table = parts ~ /library/ ? "library" : parts ~ /command/ ? "command" : "none"
    if (language == "js")
        table = parts ~ /pages/ ? "pages" : "none"
    if (!is_fuzzy && chinese != "\"\"")
        rows[table] = rows[table] row
    parts = english = chinese = is_fuzzy = ""
}

function joined(string, more) {
    return substr(string, 1, length(string) - 1) substr(more, 2)
}

function print_c_table(table) {
    printf "\nconst tx_translation tx_%s_catalogue[] = {\n%s    {0, 0},\n};\n", table, rows[table]
}

/^#: /      { parts = parts $0 }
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
