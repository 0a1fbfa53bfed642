/* Saying in words what a call draws, such as "a 90° fan of 30 from 100, 100, facing N, for 4.7 s".
 *
 * Each line is put together from phrases whose open end is a "%s", so that tx_translate() can take
 * it apart again. */
#include <stdarg.h>
#include <stdio.h>

#include "base/number.h"
#include "floor/reader.h"

/* A line is long enough for any phrase, since quoted texts are cut short and numbers are few. */
enum { LINE_SIZE = 640 };

typedef struct phrase {
    char text[LINE_SIZE];
} phrase;

static phrase phrase_of(const char *format, ...) TX_PRINTF(1);
static phrase phrase_of(const char *format, ...)
{
    phrase result;
    va_list args;
    va_start(args, format);
    vsnprintf(result.text, sizeof result.text, format, args);
    va_end(args);
    return result;
}

/* The call goes by the verb of its first line, so a later one says when it does something else than
 * the line before it. */
void tx_say(tx_reader *r, tx_deed deed, const char *format, ...)
{
    static const char *const verbs[] = {N_("draws"), N_("changes"), N_("erases"), N_("places"),
                                        N_("marks")};
    phrase line;
    va_list args;
    va_start(args, format);
    vsnprintf(line.text, sizeof line.text, format, args);
    va_end(args);
    if (r->verb)
        tx_add_char(&r->words, '\n');
    else
        r->verb = r->latest_verb = verbs[deed];
    if (r->latest_verb != verbs[deed])
        line = deed == TX_DRAWS     ? phrase_of(N_("and draws %s"), line.text)
               : deed == TX_CHANGES ? phrase_of(N_("and changes %s"), line.text)
               : deed == TX_ERASES  ? phrase_of(N_("and erases %s"), line.text)
                                    : phrase_of(N_("and places %s"), line.text);
    r->latest_verb = verbs[deed];
    tx_add(&r->words, tx_str_of(line.text));
}

static phrase rounded(double number)
{
    phrase result;
    tx_format_number(round(number * 100) / 100 + 0.0, result.text);
    return result;
}

static phrase with_heading(const char *start, double heading)
{
    static const char *const points[] = {
        N_("%s, facing N"), N_("%s, facing NW"), N_("%s, facing W"), N_("%s, facing SW"),
        N_("%s, facing S"), N_("%s, facing SE"), N_("%s, facing E"), N_("%s, facing NE")};
    double sector = tx_heading_sector(heading, 8);
    if (fabs(sector - round(sector)) < 0.01)
        return phrase_of("%s%s", start, points[(size_t)fabs(round(sector)) % 8] + strlen("%s"));
    return phrase_of(N_("%s, at heading %s"), start, rounded(heading).text);
}

static phrase describe_sketch(const tx_sketch *sketch)
{
    const tx_drawing *d = &sketch->drawing;
    phrase at = phrase_of("%s, %s", rounded(d->x).text, rounded(d->y).text);
    phrase from = with_heading(at.text, d->heading), radius = rounded(d->radius);
    switch (sketch->figure) {
    case TX_FIGURE_CIRCLE:
        return phrase_of(N_("a circle of %s at %s"), radius.text, at.text);
    case TX_FIGURE_DONUT:
        return phrase_of(N_("a donut of %s to %s at %s"), rounded(d->inner).text, radius.text,
                         at.text);
    case TX_FIGURE_FAN:
        return phrase_of(N_("a %s° fan of %s from %s"), rounded(d->angle * 180 / TX_PI).text,
                         radius.text, from.text);
    case TX_FIGURE_RECT:
        return phrase_of(d->behind > 0 ? N_("a rectangle %s wide and %s long through %s")
                                       : N_("a rectangle %s wide and %s long from %s"),
                         rounded(d->width).text, rounded(d->ahead + d->behind).text, from.text);
    case TX_FIGURE_UNKNOWN:
        return phrase_of(N_("the asset '%.*s' at %s"), TX_QUOTE(tx_str_of(d->name)), from.text);
    default:
        return phrase_of(N_("a polygon of %zu corners at %s"), d->outline_count / 2, at.text);
    }
}

/* A shape is described as it would be now, and a series by the pose that it is counted from. */
static phrase describe_shape(const tx_reader *r, tx_block *block)
{
    tx_instance shape = {.block = block, .scaler = block, .pose = block->pose};
    tx_sketch sketch;
    phrase name = phrase_of("%.*s", TX_QUOTE(block->omen));
    phrase line = phrase_of(N_("the asset '%s', unseen so far"), name.text);
    if (tx_sketch_shape(r->floor, &shape, &sketch)) {
        sketch.drawing.name = name.text;
        line = describe_sketch(&sketch);
    }
    if (block->life >= 0)
        line = phrase_of(N_("%s, for %s s"), line.text, rounded(block->life).text);
    if (block->action == TX_BLOCK_EXAFLARE)
        line = phrase_of(N_("%s, ×%zu every %s s"), line.text, block->count,
                         rounded(block->interval).text);
    return line;
}

void tx_describe_block(tx_reader *r, tx_block *block, tx_str selector)
{
    tx_deed deed = block->action == TX_BLOCK_CHANGE   ? TX_CHANGES
                   : block->action == TX_BLOCK_REMOVE ? TX_ERASES
                                                      : TX_DRAWS;
    phrase line = deed == TX_DRAWS       ? describe_shape(r, block)
                  : selector.length == 0 ? phrase_of(N_("all shapes"))
                  : block->has_tag
                      ? phrase_of(N_("the shapes tagged '%.*s'"), TX_QUOTE(selector))
                      : phrase_of(N_("the shapes whose tags match '%.*s'"), TX_QUOTE(selector));
    if (block->delay > 0)
        line = phrase_of(N_("%s, after a delay of %s s"), line.text, rounded(block->delay).text);
    tx_say(r, deed, "%s", line.text);
}
