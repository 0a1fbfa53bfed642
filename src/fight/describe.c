/* For someone who writes a trigger: the names of a line's fields, and a regex to start from. */
#include "base/number.h"
#include "base/utf8.h"
#include "fight/line.h"

/* ---- Fields ---- */

/* The first character of a field says what a proposed regex does with it, and the rest is its name:
 *   =  it tells this event from others, so it must be as in the line
 *   #  an entity's ID, captured if the entity is of the same kind: player or NPC
 *   +  captured
 *   -  passed over
 * Names depend on the client's language, so no regex relies on one. */
#define LAYOUT(...) ((const char *const[]){__VA_ARGS__, NULL})
#define POSITION "+x", "+y", "+z", "+h"
#define VITALS "-hp", "-maxHp", "-mp", "-maxMp", "-", "-"
#define EFFECT "-flags", "-amount"
#define STATUS "=statusId", "-status", "+seconds", "#sid", "-source", "#tid", "-target", "+stacks"
#define COMBATANT \
    "#id", "-name", "-job", "-level", "-ownerId", "-worldId", "-world", "-bnpcNameId", "=bnpcId", \
        VITALS, POSITION
#define ABILITY \
    "#sid", "-source", "=abilityId", "-ability", "#tid", "-target", EFFECT, EFFECT, EFFECT, \
        EFFECT, EFFECT, EFFECT, EFFECT, EFFECT, "-targetHp", "-targetMaxHp", "-targetMp", \
        "-targetMaxMp", "-", "-", "-targetX", "-targetY", "-targetZ", "-targetH", VITALS, \
        POSITION, "-sequence", "-targetIndex", "-targetCount", "-ownerId", "-owner"

/* From field 2 on. */
static const struct {
    unsigned type;
    const char *const *fields;
} layouts[] = {
    {0, LAYOUT("=code", "-speaker", "=text")},
    {1, LAYOUT("=zoneId", "-zone")},
    {2, LAYOUT("#id", "+name")},
    {3, LAYOUT(COMBATANT)},
    {4, LAYOUT(COMBATANT)},
    {11, LAYOUT("+count")},
    {20,
     LAYOUT("#sid", "-source", "=abilityId", "-ability", "#tid", "-target", "-seconds", POSITION)},
    {21, LAYOUT(ABILITY)},
    {22, LAYOUT(ABILITY)},
    {23, LAYOUT("#sid", "-source", "=abilityId", "-ability", "-reason")},
    {24, LAYOUT("#tid", "-target", "=kind", "=statusId", "+amount")},
    {25, LAYOUT("#tid", "-target", "-sid", "-source")},
    {26, LAYOUT(STATUS, "-targetMaxHp", "-sourceMaxHp")},
    {27, LAYOUT("#tid", "-target", "-", "-", "=icon")},
    {28, LAYOUT("=change", "+waymark", "-sid", "-source", "+x", "+y", "+z")},
    {29, LAYOUT("=change", "+marker", "-sid", "-source", "#tid", "-target")},
    {30, LAYOUT(STATUS, "-targetMaxHp", "-sourceMaxHp")},
    {33, LAYOUT("-instance", "=command", "-p1", "-p2", "-p3", "-p4")},
    {34, LAYOUT("#id", "-name", "-", "-", "=targetable")},
    {35, LAYOUT("#sid", "-source", "#tid", "-target", "-", "-", "=tether")},
    {37, LAYOUT("#id", "-name", "-sequence", VITALS, POSITION)},
    {38, LAYOUT("#id", "-name", "-jobAndLevel", VITALS, POSITION)},
    {39, LAYOUT("#id", "-name", "+hp", "+maxHp", "-mp", "-maxMp", "-", "-", POSITION)},
    {40, LAYOUT("=mapId", "-region", "-place", "-subPlace")},
    {41, LAYOUT("-instance", "=messageId", "-p1", "-p2", "-p3")},
    {257, LAYOUT("-instance", "=flags", "+location")},
    {260, LAYOUT("=inEncounter", "=inCombat", "=encounterChanged", "=combatChanged")},
    {261, LAYOUT("=change", "#id")},
    {262, LAYOUT("-locale", "-", "=key", "-text")},
    {263, LAYOUT("#sid", "=abilityId", POSITION)},
    {264, LAYOUT("#sid", "=abilityId", "-sequence", "-hasPosition", POSITION)},
    {270, LAYOUT("#id", "+h", "-", "-", "+x", "+y", "+z")},
    {271, LAYOUT("#id", "+h", "-", "-", "+x", "+y", "+z")},
    {272, LAYOUT("#id", "-parentId", "=tether", "=animationState")},
    {273, LAYOUT("#id", "=category", "=p1", "-p2", "-p3", "-p4")},
};

/* Line 261 goes on in pairs of a key and a value. When it adds an NPC, the first pair says what
 * kind. */
static const char *pair_role(const tx_line *line, size_t index)
{
    bool tells_kind = index <= 5 && tx_field_is(line, 4, "BNpcID");
    return index % 2 == 0 ? (tells_kind ? "=key" : "-key") : (tells_kind ? "=value" : "-value");
}

static const char *role_of(const tx_line *line, size_t index)
{
    if (index < 2 || index >= line->count)
        return index == 0 ? "-type" : index == 1 ? "-time" : "-";
    if (line->type == 261 && index >= 4)
        return pair_role(line, index);
    for (size_t i = 0; i < TX_COUNT(layouts); i++)
        for (size_t at = 2; layouts[i].type == line->type && layouts[i].fields[at - 2]; at++)
            if (at == index)
                return layouts[i].fields[at - 2];
    return "-";
}

const char *tx_line_field_name(const tx_line *line, size_t index)
{
    return role_of(line, index) + 1;
}

/* ---- The regex ---- */

typedef struct proposal {
    char *text;
    size_t size, length;
    bool is_network;
} proposal;

static void add_text(proposal *out, tx_str text)
{
    for (size_t i = 0; i < text.length; i++, out->length++)
        if (out->length + 1 < out->size)
            out->text[out->length] = text.data[i];
}

static void add(proposal *out, const char *text)
{
    add_text(out, tx_str_of(text));
}

static void add_separator(proposal *out)
{
    add(out, out->is_network ? "\\|" : ":");
}

static void add_any_field(proposal *out)
{
    add(out, out->is_network ? "[^|]*" : "[^:]*");
}

static void add_skipped_fields(proposal *out, size_t count)
{
    enum { MOST_SPELLED_OUT = 3 };
    char digits[TX_NUMBER_SIZE];
    bool is_counted = count > MOST_SPELLED_OUT;
    add(out, is_counted ? "(?:" : "");
    for (size_t i = 0; i < (is_counted ? 1 : count); i++) {
        add_any_field(out);
        add_separator(out);
    }
    if (is_counted) {
        add(out, "){");
        add_text(out, (tx_str){digits, tx_format_integer((int64_t)count, digits)});
        add(out, "}");
    }
}

/* Returns false if the text is so long that only its start was added. */
static bool add_literal(proposal *out, tx_str text)
{
    enum { LONGEST = 80 };
    size_t length = tx_utf8_cut(text, LONGEST).length;
    for (size_t i = 0; i < length; i++) {
        add(out, tx_str_has(TX_STR("\\^$.|?*+()[]{}"), text.data[i]) ? "\\" : "");
        bool is_control = (unsigned char)text.data[i] < ' '; /* which XML cannot hold */
        add_text(out, is_control ? TX_STR(".") : tx_str_slice(text, i, i + 1));
    }
    return length == text.length;
}

static void add_capture(proposal *out, const char *role, tx_str value)
{
    add(out, "(?<");
    add(out, role + 1);
    add(out, ">");
    if (role[0] == '#' && value.length == 8 && (value.data[0] == '1' || value.data[0] == '4'))
        add(out, value.data[0] == '1' ? "1.{7}" : "4.{7}");
    else
        add_any_field(out);
    add(out, ")");
}

/* An ability is type 21 when it hits one target and 22 when it hits several, which varies. */
static void add_type(proposal *out, const tx_line *line)
{
    char digits[TX_NUMBER_SIZE];
    add(out, out->is_network ? "^" : "^.{15}\\S+ ");
    if (line->type == 21 || line->type == 22)
        add(out, out->is_network ? "2[12]" : "1[56]");
    else if (out->is_network)
        add_text(out, tx_field(line, 0));
    else
        add_text(out, (tx_str){digits, tx_format_hex(line->type, 2, digits)});
    add_separator(out);
}

/* The parsed form does not escape a colon, so to a regex "Program: Loop" is two fields. */
static size_t pieces_of(const proposal *out, tx_str value)
{
    size_t pieces = 1;
    for (size_t i = 0; i < value.length && !out->is_network; i++)
        pieces += value.data[i] == ':';
    return pieces;
}

/* Line 261 has only the pairs that changed or are not at their default, so their places vary, and
 * any part of the position may be missing. Each part is looked for by its key, and is optional. */
static void add_position_pairs(proposal *out, const tx_line *line)
{
    static const char *const pairs[][2] = {{"Heading", "+h"},
                                           {"PosX", "+x"},
                                           {"PosY", "+y"},
                                           {"PosZ", "+z"}}; /* as the log has them */
    for (size_t i = 0; i < TX_COUNT(pairs) && line->count > 4; i++) {
        add(out, "(?:.*?\\b");
        add(out, pairs[i][0]);
        add_separator(out);
        add_capture(out, pairs[i][1], TX_STR(""));
        add(out, ")?");
    }
}

/* How many of the line's fields stand at fixed places. */
static size_t fixed_fields(const tx_line *line)
{
    if (line->type != 261)
        return line->count;
    size_t count = tx_field_is(line, 4, "BNpcID") ? 6 : 4;
    return count < line->count ? count : line->count;
}

size_t tx_line_regex(const tx_line *line, bool is_network, char *regex, size_t size)
{
    proposal out = {regex, size, 0, is_network};
    add_type(&out, line);
    size_t skipped = is_network; /* the time */
    for (size_t index = 2; index < fixed_fields(line); index++) {
        const char *role = role_of(line, index);
        tx_str value = tx_field(line, index);
        size_t pieces = pieces_of(&out, value);
        if (role[0] == '-' || value.length == 0 || (role[0] != '=' && pieces > 1)) {
            skipped += pieces;
            continue;
        }
        add_skipped_fields(&out, skipped);
        skipped = 0;
        if (role[0] != '=')
            add_capture(&out, role, value);
        else if (!add_literal(&out, value))
            break;
        if (index + 1 < line->count)
            add_separator(&out);
        else if (role[0] == '=' &&
                 (!is_network || line->starts[line->count] <= line->network.length))
            add(&out, is_network ? "\\|" : "$");
    }
    if (line->type == 261)
        add_position_pairs(&out, line);
    if (size > 0)
        regex[out.length < size ? out.length : size - 1] = '\0';
    return out.length;
}
