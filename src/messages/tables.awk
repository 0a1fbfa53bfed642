# Turns the catalogue into source: awk -v language=c|command|js -f tables.awk zh_CN.po
#
# A PO string is also a string of C and of JavaScript, so building needs no gettext. The parts that
# an entry refers to decide which table gets it; the command also reads the library's.

function end_entry(    row, table) {
    row = language != "js" ? "    {" english ", " chinese "},\n" : "  " english ": " chinese ",\n"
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

function print_c_table(declaration, table) {
    printf "\n%s[] = {\n%s    {0, 0},\n};\n", declaration, rows[table]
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
        print_c_table("const tx_translation tx_library_catalogue", "library")
    } else if (language == "command") {
        print "#include \"trigex/language.h\""
        print_c_table("static const tx_translation command_catalogue", "command")
    } else {
        printf "export default {\n%s};\n", rows["pages"]
    }
}
