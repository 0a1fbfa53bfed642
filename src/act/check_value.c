/* Checks one attribute's value in the way that Triggernometry would use it. */
#include "act/checker.h"

/* The part of the value that is being linted, once its env values are pasted. */
typedef struct piece {
    act_checker *checker;
    size_t offset;
} piece;

static act_span span_in_value(const piece *p, size_t start, size_t end)
{
    act_span span = act_pasted_origin(&p->checker->pasted, (act_span){start, end});
    return (act_span){p->offset + span.start, p->offset + span.end};
}

/* The excerpt shows the placeholder, so a fault in its value needs the text as well. */
static void describe_pasted(const act_pasted *pasted, act_span span, char *hint, size_t size)
{
    enum { MARGIN = 20 };
    act_text text = act_buffer_text(&pasted->text);
    size_t start = act_character_start(text, span.start > MARGIN ? span.start - MARGIN : 0);
    snprintf(hint, size, "with the env values in, it reads: %.*s",
             ACT_QUOTE(act_from(text, start)));
}

static void on_finding(void *user, const tx_finding *finding)
{
    const piece *p = user;
    act_remark remark = {
        .severity = finding->kind == TX_FINDING_ERROR     ? ACT_ERROR
                    : finding->kind == TX_FINDING_WARNING ? ACT_WARNING
                                                          : ACT_NOTE,
        .code = finding->code,
        .message = finding->text,
        .hint = finding->detail,
        .span = span_in_value(p, finding->start, finding->end),
    };
    char hint[ACT_MESSAGE_SIZE];
    act_span pasted_span = {finding->start, finding->end};
    if (!*finding->detail && act_pasted_touches(&p->checker->pasted, pasted_span)) {
        describe_pasted(&p->checker->pasted, pasted_span, hint, sizeof hint);
        remark.hint = hint;
    }
    act_add_finding(p->checker, remark);
}

static void on_read(void *user, const tx_read *read)
{
    const piece *p = user;
    if (read->kind == TX_READ_STORE && read->name)
        act_check_read(p->checker, (tx_store)read->store, read->name,
                       span_in_value(p, read->start, read->end));
}

static bool has_placeholder(act_text text)
{
    for (size_t at = 0; at + 1 < text.length; at++) {
        if (text.bytes[at] == '$' &&
            (text.bytes[at + 1] == '{' || act_is_digit(text.bytes[at + 1])))
            return true;
    }
    return false;
}

/* `source` lies within the value. Returns it with the env values pasted. */
static act_text lint(act_checker *checker, tx_mode mode, act_text source)
{
    piece p = {checker, (size_t)(source.bytes - checker->value.bytes)};
    act_env_paste(checker->env, source, &checker->pasted);
    act_text text = act_buffer_text(&checker->pasted.text);
    if ((mode == TX_FORMULA || has_placeholder(text)) &&
        tx_lint(checker->engine, mode, text.bytes, text.length, on_finding, on_read, &p) != TX_OK)
        checker->out_of_memory = true;
    return text;
}

void act_add_regex_fault(act_checker *checker, const tx_error *error, act_span span)
{
    checker->out_of_memory |= error->code == TX_ERROR_MEMORY;
    act_add_finding(checker,
                    (act_remark){.severity = error->code == TX_ERROR_REGEX ? ACT_ERROR : ACT_NOTE,
                                 .code = tx_status_name(error->code),
                                 .message = error->message,
                                 .hint = error->hint,
                                 .span = span});
}

static void check_regex(act_checker *checker, act_text pattern, bool is_pasted)
{
    tx_error error;
    tx_regex *regex = tx_regex_new(checker->engine, pattern.bytes, pattern.length, &error);
    if (!regex) {
        act_span span = {error.start, error.end};
        act_add_regex_fault(checker, &error,
                            is_pasted ? act_pasted_origin(&checker->pasted, span) : span);
    }
    tx_regex_free(regex);
}

/* Reads the "n+:" that a sort key starts with. Returns its length, or 0. */
static size_t read_key_prefix(act_text key, tx_mode *mode)
{
    size_t colon = act_find(key, ":");
    act_text prefix = act_trim(act_slice(key, 0, colon));
    if (colon + 1 >= key.length || prefix.length == 0)
        return 0;
    act_text type = act_slice(prefix, 0, 1), order = act_trim(act_from(prefix, 1));
    *mode = act_is_nocase(type, "n") ? TX_FORMULA : TX_TEMPLATE;
    bool typed = *mode == TX_FORMULA || act_is_nocase(type, "s");
    bool ordered = order.length == 0 || act_is(order, "+") || act_is(order, "-");
    return typed && ordered ? colon + 1 : 0;
}

/* The keys are split before anything is expanded, so a comma in a placeholder splits too. */
static void check_sort_keys(act_checker *checker)
{
    for (act_text rest = checker->value; rest.bytes;) {
        act_text key = act_take_field(&rest, ',');
        tx_mode mode;
        size_t prefix = read_key_prefix(key, &mode);
        if (prefix == 0) {
            size_t start = (size_t)(key.bytes - checker->value.bytes);
            act_add_finding(
                checker, (act_remark){.severity = ACT_ERROR,
                                      .code = tx_status_name(TX_ERROR_SYNTAX),
                                      .message = "a sort key must start with n+:, n-:, s+: or s-:",
                                      .hint = "put a key that holds a comma in quotes",
                                      .span = {start, start + key.length}});
            return;
        }
        /* Splitting turns escapes such as __LP__ into syntax that the lint would not see. */
        if (!act_contains(key, "__") && !act_contains(key, "｛"))
            lint(checker, mode, act_from(key, prefix));
    }
}

void act_check_value(act_checker *checker, act_use use)
{
    if (use == ACT_REGEX) {
        check_regex(checker, checker->value, false);
        return;
    }
    if (use == ACT_SORT_KEYS) {
        check_sort_keys(checker);
        return;
    }
    act_text text = lint(checker, use == ACT_FORMULA ? TX_FORMULA : TX_TEMPLATE, checker->value);
    if (use == ACT_SCRIPT && !act_variables_add_quoted(checker->variables, text))
        checker->out_of_memory = true;
    if (use == ACT_REGEX_TEMPLATE && !has_placeholder(text))
        check_regex(checker, text, true);
    if (use == ACT_LIST_NAME && !has_placeholder(text))
        act_check_read(checker, TX_LISTS, text.bytes, (act_span){0, checker->value.length});
}
