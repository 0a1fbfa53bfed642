/* Works out the least and the greatest value of an expression, from its text and the survey. For
 * example, roundir(${h}, 4) + 1 lies from 1 to 4, so a list that it indexes needs four items, and
 * d(${xy}, 100, 100) is never negative, so pasting it after a minus is safe. This knows only the
 * few forms that authors use for indexes and distances; whatever else it meets may have any value.
 */
#include "pack/survey.h"

#include <math.h>

#include "pack/patterns.h"
#include "syntax/access.h"

/* Variables may be defined by each other, so each question gets only so many steps. */
enum { MOST_RANGE_STEPS = 100, LONGEST_RANGED = 2000 };

static const tx_range any_value = {-INFINITY, INFINITY, false}, not_negative = {0, INFINITY, false};

typedef struct range_query {
    tx_survey *survey;
    const tx_part *part;
    int *steps;
} range_query;

size_t tx_find_outside(tx_str text, const char *characters)
{
    size_t at = 0;
    for (size_t braces = 0, brackets = 0; at < text.length; at++) {
        char c = text.data[at];
        if (braces + brackets == 0 && strchr(characters, c))
            break;
        braces += c == '{';
        braces -= c == '}' && braces > 0;
        brackets += c == '(' && braces == 0;
        brackets -= c == ')' && braces == 0 && brackets > 0;
    }
    return at;
}

static tx_range range_of_formula(range_query query, tx_str text);

/* ---- Placeholders ---- */

/* Whether a piece of a regex can match nothing but digits, letters and points. */
static bool matches_no_minus(tx_str group)
{
    bool in_class = false;
    for (size_t at = 0; at < group.length; at++) {
        char c = group.data[at], before = group.data[at - (at > 0)], after = group.data[at + 1];
        bool is_range = in_class && before >= '0' && before != '[' && after != ']' && after != '\\';
        if (c == '^' || (c == '.' && !in_class) || (c == '-' && !is_range) ||
            (c == '\\' && !strchr("dw.", after)))
            return false;
        in_class = c == '[' || (in_class && c != ']');
        at += c == '\\';
    }
    return true;
}

static tx_range range_of_capture(range_query query, tx_str name)
{
    const tx_trigger *trigger = (const tx_trigger *)tx_part_around(query.part, TX_PART_TRIGGER);
    tx_str group;
    return trigger->pattern.length <= LONGEST_RANGED &&
                   tx_find_group(trigger->pattern, name, &group) && matches_no_minus(group)
               ? not_negative
               : any_value;
}

static tx_range range_of_variable(range_query query, tx_str name)
{
    const tx_setter *first = tx_setters_of(query.survey, name);
    tx_range all = first ? (tx_range){INFINITY, -INFINITY, !first->next} : any_value;
    for (const tx_setter *setter = first; setter && all.low >= 0; setter = setter->next) {
        const tx_action *action = setter->action;
        const tx_pack_field *value = tx_field_for(&action->element, TX_ROLE_VALUE);
        query.part = &action->element.part;
        tx_range one = any_value;
        if (action->op == TX_DO_SET_SCALAR || action->op == TX_DO_INCREMENT)
            one = range_of_formula(query, tx_field_is_blank(value)
                                              ? TX_STR("0")
                                              : tx_known_text(query.survey, query.part, value));
        if (action->op == TX_DO_INCREMENT)
            one = one.low >= 0 ? not_negative : any_value;
        all = (tx_range){fmin(all.low, one.low), fmax(all.high, one.high),
                         all.is_sectors && one.is_sectors};
    }
    return all.low >= 0 ? all : any_value;
}

static tx_range range_of_placeholder(range_query query, tx_str body)
{
    size_t colon = tx_find_outside(body, ":[");
    bool has_prefix = colon < body.length && body.data[colon] == ':';
    tx_str prefix = tx_str_slice(body, 0, has_prefix ? colon : 0);
    tx_str rest = tx_trim(tx_str_from(body, has_prefix ? colon + 1 : 0));
    if (tx_is_among("n numeric", prefix))
        return range_of_formula(query, rest);
    if (tx_is_among("v var !v !var", prefix))
        return range_of_variable(query, rest);
    if (tx_is_among("f func", prefix))
        return tx_is_among("length", tx_str_slice(rest, 0, tx_find_outside(rest, ":")))
                   ? not_negative
                   : any_value;
    tx_access access = tx_parse_access(rest);
    tx_str member = access.has_member ? access.member : TX_STR("");
    member.length = tx_find_outside(member, "(");
    if (tx_is_among("size length count indexof i lastindexof w width h height", member) &&
        has_prefix && tx_is_among("l lvar pl plvar d dvar pd pdvar t tvar pt ptvar", prefix))
        return not_negative;
    if (has_prefix)
        return any_value;
    if (access.has_member)
        return tx_is_among("Distance DistanceTo CurrentHP MaxHP Level Order JobID", member)
                   ? not_negative
                   : any_value;
    if (tx_is_among("_idx _row _col _since _sincems _duration _timestamp _timestampms", rest))
        return not_negative;
    return range_of_capture(query, rest);
}

/* ---- Formulas ---- */

static bool is_whole_number(tx_str text, double *number)
{
    text = tx_trim(text);
    return tx_parse_number(text.data, text.length, number) && *number == floor(*number);
}

/* A placeholder may hold several arguments, so the number of sectors is found from the end. */
static tx_range range_of_rounding(tx_str arguments, size_t place)
{
    size_t count = 1;
    for (size_t comma; (comma = tx_find_outside(arguments, ",")) < arguments.length; count++)
        arguments = tx_str_from(arguments, comma + 1);
    double sectors;
    if (count > place || !is_whole_number(arguments, &sectors) || fabs(sectors) < 2)
        return any_value;
    return (tx_range){0, fabs(sectors) - 1, true};
}

static tx_range range_of_call(range_query query, tx_str name, tx_str arguments)
{
    if (name.length == 0)
        return range_of_formula(query, arguments);
    if (tx_is_among("roundir RadToDir", name))
        return range_of_rounding(arguments, 2);
    if (tx_is_among("roundvec VecToDir", name))
        return range_of_rounding(arguments, 3);
    if (tx_is_among("abs sqrt exp len d distance L1d ManhattanDistance L∞d ChebyshevDistance",
                    name))
        return not_negative;
    if (tx_is_among("round floor ceiling truncate", name) &&
        range_of_formula(query, tx_str_slice(arguments, 0, tx_find_outside(arguments, ","))).low >=
            0)
        return not_negative;
    return any_value;
}

static tx_range range_of_operand(range_query query, tx_str text)
{
    double number;
    if (tx_parse_number(text.data, text.length, &number))
        return (tx_range){number, number, false};
    if (text.length == 2 && text.data[0] == '$')
        return range_of_capture(query, tx_str_from(text, 1));
    size_t open = tx_find_outside(text, "({");
    if (open == text.length)
        return any_value;
    tx_str before = tx_trim(tx_str_slice(text, 0, open)), inside = tx_str_from(text, open + 1);
    size_t close = tx_find_outside(inside, text.data[open] == '(' ? ")" : "}");
    if (close + 1 != inside.length)
        return any_value;
    inside = tx_str_slice(inside, 0, close);
    if (text.data[open] == '(')
        return range_of_call(query, before, inside);
    return tx_str_equal(before, TX_STR("$")) ? range_of_placeholder(query, inside) : any_value;
}

static tx_range range_of_product(range_query query, tx_str text)
{
    size_t at = tx_find_outside(text, "*/%^");
    tx_str operand = tx_trim(tx_str_slice(text, 0, at));
    tx_range left = range_of_operand(query, operand);
    if (at == text.length)
        return left;
    bool is_doubled = at + 1 < text.length && text.data[at + 1] == text.data[at];
    /* Without brackets, the minus of a pasted value would apply after the %%. */
    bool is_modulo = is_doubled && text.data[at] == '%' && tx_str_ends(operand, TX_STR(")"));
    tx_range right = range_of_formula(query, tx_str_from(text, at + 1 + is_doubled));
    return (left.low >= 0 || is_modulo) && right.low >= 0 ? not_negative : any_value;
}

static tx_range range_of_formula(range_query query, tx_str text)
{
    text = tx_trim(text);
    if (++*query.steps > MOST_RANGE_STEPS || text.length > LONGEST_RANGED ||
        tx_find_outside(text, "?<>=&|!,") < text.length)
        return any_value;
    size_t at = tx_find_outside(text, "+-");
    tx_range left = range_of_product(query, tx_str_slice(text, 0, at));
    if (at == text.length)
        return left;
    double shift;
    if (is_whole_number(tx_str_from(text, at + 1), &shift)) {
        shift = text.data[at] == '-' ? -shift : shift;
        return (tx_range){left.low + shift, left.high + shift, left.is_sectors};
    }
    if (text.data[at] == '-')
        return any_value;
    tx_range right = range_of_formula(query, tx_str_from(text, at + 1));
    return (tx_range){left.low + right.low, left.high + right.high,
                      left.low == left.high && right.is_sectors};
}

tx_range tx_range_of(tx_survey *survey, const tx_part *part, tx_str text)
{
    int steps = 0;
    return range_of_formula((range_query){survey, part, &steps}, text);
}
