#include "syntax/template.h"

typedef struct scanner {
    tx_arena *arena;
    tx_template *tree;
    size_t capacity;
    uint32_t *open; /* the offsets of the "${" that are not closed yet */
    size_t open_count, open_capacity;
} scanner;

static tx_template_lexeme next_lexeme(tx_str text, tx_span *span)
{
    const char *at = text.data + span->end;
    tx_template_lexeme lexeme = tx_scan_template(&at, text.data + text.length);
    *span = (tx_span){span->end, (uint32_t)(at - text.data)};
    return lexeme;
}

static tx_span braced_body(tx_span span)
{
    return (tx_span){span.start + 2, span.end - 1};
}

static tx_span numbered_body(tx_span span)
{
    return (tx_span){span.start + 1, span.end};
}

/* Adds a placeholder at its end. Its children are the subtrees already found that start in it. */
static const tx_placeholder *add_placeholder(scanner *scan, tx_span span, tx_span body)
{
    tx_template *tree = scan->tree;
    if (!TX_RESERVE(scan->arena, tree->placeholders, scan->capacity, tree->count + 1))
        return NULL;
    tx_placeholder *all = tree->placeholders;
    tx_placeholder added = {span, body, (uint32_t)tree->count, 0, 1};
    while (added.first > 0 && all[added.first - 1].span.start >= body.start) {
        const tx_placeholder *child = &all[added.first - 1];
        added.height = child->height < added.height ? added.height : child->height + 1;
        added.first = child->first;
        added.child_count++;
    }
    all[tree->count] = added;
    return &all[tree->count++];
}

bool tx_parse_template(tx_str source, size_t nesting_limit, tx_arena *arena, tx_template *tree,
                       tx_error *error)
{
    *tree = (tx_template){0};
    scanner scan = {.arena = arena, .tree = tree};
    tx_span at = {0, 0};
    for (tx_template_lexeme lexeme; (lexeme = next_lexeme(source, &at)) != TX_TEMPLATE_END;) {
        if (lexeme == TX_TEMPLATE_OPEN &&
            !TX_PUSH(arena, scan.open, scan.open_count, scan.open_capacity, at.start))
            return tx_fail_memory(error);
        bool closes = lexeme == TX_TEMPLATE_CLOSE && scan.open_count > 0;
        if (!closes && lexeme != TX_TEMPLATE_NUMBERED)
            continue;
        tx_span span = {closes ? scan.open[--scan.open_count] : at.start, at.end};
        const tx_placeholder *added =
            add_placeholder(&scan, span, closes ? braced_body(span) : numbered_body(span));
        if (!added)
            return tx_fail_memory(error);
        if (added->height > nesting_limit) {
            tx_fail_limit(error, TX_LIMIT_NESTING, nesting_limit);
            return tx_at(error, (tx_span){span.start, span.start + 2});
        }
    }
    tx_span whole = {0, (uint32_t)source.length};
    return add_placeholder(&scan, whole, whole) || tx_fail_memory(error);
}

bool tx_find_innermost(tx_str text, size_t from, tx_span *span, tx_span *body)
{
    bool is_open = false;
    for (tx_span at = {0, (uint32_t)from};;) {
        switch (next_lexeme(text, &at)) {
        case TX_TEMPLATE_END:
            return false;
        case TX_TEMPLATE_NUMBERED:
            *span = at;
            *body = numbered_body(at);
            return true;
        case TX_TEMPLATE_OPEN:
            is_open = true;
            span->start = at.start;
            break;
        case TX_TEMPLATE_CLOSE:
            if (!is_open)
                break;
            span->end = at.end;
            *body = braced_body(*span);
            return true;
        case TX_TEMPLATE_TEXT:
            break;
        }
    }
}

bool tx_has_placeholder(tx_str text)
{
    for (size_t at = 1; at < text.length; at++)
        if (text.data[at - 1] == '$' && (text.data[at] == '{' || tx_is_digit(text.data[at])))
            return true;
    return false;
}
