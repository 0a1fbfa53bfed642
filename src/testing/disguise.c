#include "testing/disguise.h"

#include "base/number.h"
#include "fight/world.h"

enum { CHAT_LINE = 0, MEMORY_LINE = 261, LONGEST_WORD = 64 };
enum { ALIAS_IDS = 0x10FF0000 }; /* as the stand-in party has them */

/* In rising order of how surely a word that is found in a text is what was learned. Worlds are
 * named after bosses, and half of a name may be any word. */
typedef enum word_kind { WORLD = 1, PART_OF_NAME, SPEAKER, NAME, ID } word_kind;

typedef struct private_word {
    word_kind kind;
    uint32_t id; /* 0 if it is not known whose it is */
} private_word;

void tx_start_disguise(tx_disguise *disguise, tx_arena *arena)
{
    const tx_allocator allocator = tx_arena_allocator(arena);
    *disguise =
        (tx_disguise){TX_SEAT_NAMES, tx_map_of(&allocator, sizeof(uint32_t)),
                      tx_map_of(&allocator, sizeof(private_word)), .last_number = TX_PARTY_SIZE};
}

static bool is_lower_case(char c)
{
    return c >= 'a' && c <= 'z';
}

/* ---- Fields ---- */

/* tx_line_field_name(), but also for the pairs of line 261 and for the lines of a countdown. */
static tx_str role_of_field(const tx_line *line, size_t index)
{
    enum { COUNTDOWN = 268, COUNTDOWN_CANCELLED = 269 };
    if (line->type == MEMORY_LINE && index > 4 && index % 2 == 1)
        return tx_field(line, index - 1);
    if ((line->type == COUNTDOWN || line->type == COUNTDOWN_CANCELLED) && index > 2)
        return index == 3                 ? TX_STR("worldId")
               : index + 1 == line->count ? TX_STR("name")
                                          : TX_STR("");
    return tx_str_of(tx_line_field_name(line, index));
}

static bool has_role(tx_str role, const char *roles)
{
    return tx_is_named(roles, role, true);
}

static uint32_t player_id_in(tx_str field)
{
    uint32_t id;
    return field.length == 8 && field.data[0] == '1' && tx_read_hex32(field, &id) ? id : 0;
}

/* Whether a player typed this chat line, or else the game or one of its characters wrote it. */
static bool is_typed(const tx_line *line)
{
    tx_str code = tx_field(line, 2);
    return tx_field(line, 3).length > 0 ? !has_role(code, "0044 003D") : has_role(code, "0038");
}

/* ---- What is left out ---- */

bool tx_looks_secret(tx_str text)
{
    enum { SHORTEST_KEY = 16 };
    tx_str signs = TX_STR(":/ \\ /home/ /users/ @ token secret passw webhook apikey api_key 密");
    for (tx_str sign; tx_next_name(&signs, &sign);)
        if (tx_str_has_nocase(text, sign))
            return true;
    size_t run = 0;
    for (size_t at = 0; at < text.length && run < SHORTEST_KEY; at++)
        run = tx_is_letter_or_digit(text.data[at]) ? run + 1 : 0;
    return run == SHORTEST_KEY;
}

/* The low seven bits of a chat line's code are its channel. These are the closed ones: tells,
 * linkshells, the free company and its notices, the novice network, and a PvP team. */
static bool is_in_closed_channel(const tx_line *line)
{
    uint32_t code = 0;
    tx_read_hex32(tx_field(line, 2), &code);
    uint32_t channel = code & 0x7F;
    return channel == 0x0C || channel == 0x0D || (channel >= 0x10 && channel <= 0x18) ||
           channel == 0x1B || channel == 0x24 || channel == 0x25 || channel == 0x45 ||
           channel == 0x46 || (channel >= 0x65 && channel <= 0x6B);
}

bool tx_is_private_line(const tx_line *line)
{
    enum { PLAYER_STATS = 12, DEBUG = 251, ERROR = 254 };
    if (line->type == CHAT_LINE &&
        (is_in_closed_channel(line) || (is_typed(line) && tx_looks_secret(tx_field(line, 4)))))
        return true;
    return line->type == PLAYER_STATS || (line->type >= DEBUG && line->type <= ERROR) ||
           tx_str_contains(line->network, TX_STR(":\\"));
}

/* ---- Words ---- */

static size_t start_bit(tx_str text)
{
    return (size_t)(unsigned char)tx_ascii_lower(text.data[0]) << 8 |
           (unsigned char)tx_ascii_lower(text.data[1]);
}

static tx_str in_lower_case(tx_str text, char room[LONGEST_WORD])
{
    size_t length = tx_smaller(text.length, LONGEST_WORD);
    for (size_t i = 0; i < length; i++)
        room[i] = tx_ascii_lower(text.data[i]);
    return (tx_str){room, length};
}

static bool may_start_word(const tx_disguise *d, tx_str text)
{
    return text.length >= 2 && d->is_start[start_bit(text) / 8] >> start_bit(text) % 8 & 1;
}

static const private_word *find_word(const tx_disguise *d, tx_str text)
{
    char room[LONGEST_WORD];
    return may_start_word(d, text) ? tx_map_get(&d->words, in_lower_case(text, room)) : NULL;
}

static void learn_word(tx_disguise *d, tx_str text, word_kind kind, uint32_t id)
{
    char room[LONGEST_WORD];
    if (text.length < 2)
        return;
    private_word *word = tx_map_put(&d->words, in_lower_case(text, room));
    d->is_out_of_memory |= !word;
    d->is_start[start_bit(text) / 8] |= (uint8_t)(1 << start_bit(text) % 8);
    if (word && word->kind < kind)
        *word = (private_word){kind, id};
}

static void learn_name(tx_disguise *d, tx_str name, word_kind kind, uint32_t id)
{
    learn_word(d, name, kind, id);
    size_t space = tx_str_find_char(name, ' ');
    if (space != TX_NOWHERE && space > 2)
        learn_word(d, tx_str_slice(name, 0, space), PART_OF_NAME, id);
    if (space != TX_NOWHERE && name.length - space > 3)
        learn_word(d, tx_str_from(name, space + 1), PART_OF_NAME, id);
}

/* Most fields are numbers, which need no further look. */
static bool is_number(tx_str field)
{
    return field.length == 0 || (tx_is_digit(field.data[field.data[0] == '-']) &&
                                 strspn(field.data, "-.0123456789ABCDEF") >= field.length);
}

/* In a field of unknown meaning, whatever looks like a player's ID is taken for one, and the text
 * after it for the name. A name or a world belongs to the ID that came last. */
void tx_learn_players(tx_disguise *d, const tx_line *line)
{
    if (line->type == CHAT_LINE && is_typed(line))
        learn_name(d, tx_field(line, 3), SPEAKER, 0);
    uint32_t subject = 0, previous = 0;
    for (size_t i = 2; i < line->count && line->type != CHAT_LINE; i++) {
        tx_str field = tx_field(line, i);
        uint32_t id = player_id_in(field), number;
        double decimal;
        if (!id && ((!subject && !previous) || is_number(field))) {
            previous = 0;
            continue;
        }
        tx_str role = role_of_field(line, i);
        if (id && (role.length == 0 ? id >> 24 == 0x10
                                    : tx_str_ends(role, TX_STR("ID")) ||
                                          has_role(role, "id sid tid ownerId parentId")))
            learn_word(d, field, ID, id);
        else
            id = 0;
        if (previous && (has_role(role, "source target owner") ||
                         (role.length == 0 && !tx_read_hex32(field, &number) &&
                          !tx_read_decimal(field, &decimal))))
            learn_name(d, field, NAME, previous);
        else if (subject && has_role(role, "name Name"))
            learn_name(d, field, NAME, subject);
        else if (subject && has_role(role, "world WorldName"))
            learn_word(d, field, WORLD, 0);
        subject = i == (line->type == MEMORY_LINE ? 3 : 2) ? id : subject;
        previous = id;
    }
}

/* ---- Aliases ---- */

void tx_give_seat(tx_disguise *d, uint32_t id, size_t seat)
{
    uint32_t *number = tx_map_put(&d->players, TX_KEY(id));
    d->is_out_of_memory |= !number;
    if (number)
        *number = (uint32_t)seat + 1;
}

static uint32_t number_of_player(tx_disguise *d, uint32_t id)
{
    uint32_t *number = tx_map_put(&d->players, TX_KEY(id));
    d->is_out_of_memory |= !number;
    if (number && *number == 0)
        *number = ++d->last_number;
    return number ? *number : 1;
}

/* Players of one job are seated by name, so each list is in that order within a role. */
void tx_add_alias(tx_disguise *d, uint32_t id, tx_builder *out)
{
    static const char *const names[][2] = {{"MT", "Main Tank"},    {"ST", "Off Tank"},
                                           {"H1", "First Healer"}, {"H2", "Second Healer"},
                                           {"D1", "Alpha Dealer"}, {"D2", "Beta Dealer"},
                                           {"D3", "Delta Dealer"}, {"D4", "Gamma Dealer"}};
    char digits[TX_NUMBER_SIZE];
    bool is_full = d->naming == TX_FULL_NAMES;
    uint32_t number = number_of_player(d, id);
    tx_add_string(out, number <= TX_COUNT(names) ? names[number - 1][is_full] : "Player ");
    size_t length = number <= TX_COUNT(names) ? 0 : tx_format_integer(number, digits);
    for (size_t i = 0; i < length; i++)
        tx_add_char(out, (char)(is_full ? digits[i] - '0' + (i == 0 ? 'A' : 'a') : digits[i]));
}

static void add_stand_in_for(tx_disguise *d, const private_word *word, tx_builder *out)
{
    char hex[TX_NUMBER_SIZE];
    if (word->kind == ID)
        tx_add(out,
               (tx_str){hex, tx_format_hex(ALIAS_IDS + number_of_player(d, word->id), 8, hex)});
    else if (word->id)
        tx_add_alias(d, word->id, out);
    else
        tx_add(out, word->kind == WORLD ? TX_STR("World") : TX_STR("Someone"));
}

/* ---- Texts and lines ---- */

/* Who wrote a text decides how readily a word in it is taken for a player's. Each is the length in
 * bytes from which a name or an ID counts for sure; two Chinese characters may be in any ability.
 */
typedef enum author { BY_PLAYER = 0, IN_CHAT = 4, IN_FIELD = 7 } author;

/* The longest word that starts the text. A world may follow a name with no space between, so only a
 * small letter shows that a word goes on. */
static const private_word *word_at(const tx_disguise *d, tx_str text, author by, size_t *length)
{
    *length = may_start_word(d, text) ? tx_smaller(text.length, LONGEST_WORD) : 0;
    for (; *length > 0; --*length) {
        const private_word *word = find_word(d, tx_str_slice(text, 0, *length));
        bool goes_on = *length < text.length && is_lower_case(text.data[*length - 1]) &&
                       is_lower_case(text.data[*length]);
        if (word && (word->kind >= SPEAKER ? *length >= by : by == BY_PLAYER && !goes_on))
            return word;
    }
    return NULL;
}

/* In the game's own texts, a world counts only just after a name, with at most an icon between. */
static void add_text_without_names(tx_disguise *d, tx_str text, author by, tx_builder *out)
{
    enum { ICON_LENGTH = 3 };
    for (size_t at = 0, name_end = SIZE_MAX, length; at < text.length; at += length) {
        bool is_after_name = name_end <= at && at <= name_end + ICON_LENGTH;
        bool is_within_word = at > 0 && is_lower_case(tx_ascii_lower(text.data[at - 1])) &&
                              is_lower_case(text.data[at]);
        author here = is_after_name ? BY_PLAYER : by == BY_PLAYER && is_within_word ? IN_CHAT : by;
        const private_word *word = word_at(d, tx_str_from(text, at), here, &length);
        if (word) {
            add_stand_in_for(d, word, out);
            name_end = at + length;
        } else {
            tx_add_char(out, text.data[at]);
            length = 1;
        }
    }
}

void tx_add_disguised_text(tx_disguise *d, tx_str text, bool was_typed, tx_builder *out)
{
    add_text_without_names(d, text, was_typed ? BY_PLAYER : IN_FIELD, out);
}

static void add_disguised_field(tx_disguise *d, const tx_line *line, size_t index, tx_builder *out)
{
    tx_str field = tx_field(line, index);
    uint32_t subject = player_id_in(tx_field(line, line->type == MEMORY_LINE ? 3 : 2));
    tx_str role = subject && field.length > 0 ? role_of_field(line, index) : TX_STR("");
    const private_word *word = find_word(d, field);
    /* Players from two worlds may share a name, so the ID that it comes with says whose it is. */
    uint32_t bearer =
        has_role(role, "name Name") ? subject : player_id_in(tx_field(line, index - 1));
    if (line->type == CHAT_LINE && index > 3)
        add_text_without_names(d, field, is_typed(line) ? BY_PLAYER : IN_CHAT, out);
    else if (has_role(role, "worldId WorldID CurrentWorldID"))
        tx_add(out, TX_STR("00"));
    else if (has_role(role, "world WorldName"))
        tx_add(out, TX_STR("World"));
    else if (word && word->kind == NAME && bearer)
        tx_add_alias(d, bearer, out);
    else if (word && word->kind >= (line->type == CHAT_LINE ? SPEAKER : NAME))
        add_stand_in_for(d, word, out);
    else
        add_text_without_names(d, field, IN_FIELD, out);
}

void tx_add_disguised_line(tx_disguise *d, const tx_line *line, tx_builder *out)
{
    for (size_t i = 0; i < line->count; i++) {
        if (i < 2)
            tx_add(out, tx_field(line, i));
        else
            add_disguised_field(d, line, i, out);
        tx_add_char(out, '|');
    }
}
