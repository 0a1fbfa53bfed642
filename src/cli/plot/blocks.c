/* A chart as text: coloured half-blocks, or plain symbols where there is no colour. */
#include <stdlib.h>
#include <string.h>

#include "cli/plot/chart.h"
#include "cli/terminal.h"
#include "trigex/heading.h"

enum {
    MIN_LINES = 9,
    MAX_LINES = 41,
    PIPE_LINES = 21,
    OTHER_LINES = 6,    /* the axis, the compass, the legend and the prompt */
    OTHER_COLUMNS = 42, /* the axis, the compass and the entities */
    SCALE_STEPS = 24,
    NO_COLOUR = 0x1000000
};

void blocks_fit(FILE *stream, field *grid)
{
    size_t lines = PIPE_LINES;
    if (is_terminal(stream)) {
        terminal_size size = terminal_size_of(stream);
        lines = MAX_LINES;
        while (lines > MIN_LINES &&
               (lines + OTHER_LINES > size.rows || 2 * lines + OTHER_COLUMNS > size.columns))
            lines -= 2; /* an odd count has a line through the centre */
    }
    tx_vec2 reach = grid->floor.reach;
    double longer = fmax(reach.x, reach.y);
    grid->columns = 2 * ((size_t)fmax(3, (double)lines * reach.x / longer) | 1);
    grid->rows =
        (has_colour(stream) ? 2 : 1) * ((size_t)fmax(3, (double)lines * reach.y / longer) | 1);
}

/* What stands in a cell in place of its shade. */
typedef struct mark {
    char text[4];
} mark;

typedef struct screen {
    FILE *stream;
    const chart *picture;
    size_t columns, lines;
    bool in_colour, in_true_colour;
    colour ink, ground; /* as last set */
    mark *marks;
    int margin; /* the width of the y axis's labels */
} screen;

/* ---- Colour ---- */

/* The number of the nearest colour in xterm's cube, whose levels are 0, 95, 135, 175, 215 and
 * 255. */
static unsigned cube_index(colour paint)
{
    unsigned index = 0;
    for (int i = 0; i < 3; i++) {
        unsigned level = colour_channel(paint, i);
        index = index * 6 + (level < 48 ? 0 : level < 115 ? 1 : (level - 35) / 40);
    }
    return 16 + index;
}

/* Sets a colour unless it is already the present one. The plane is the first digit of the escape
 * code: 3 for letters, and 4 for what is behind them. */
static void set_plane(const screen *out, int plane, colour *present, colour paint)
{
    if (!out->in_colour || *present == paint)
        return;
    *present = paint;
    if (paint == NO_COLOUR)
        fprintf(out->stream, "\033[%d9m", plane);
    else if (out->in_true_colour)
        fprintf(out->stream, "\033[%d8;2;%u;%u;%um", plane, colour_channel(paint, 0),
                colour_channel(paint, 1), colour_channel(paint, 2));
    else
        fprintf(out->stream, "\033[%d8;5;%um", plane, cube_index(paint));
}

static void put(screen *out, const char *text, colour ink, colour ground)
{
    set_plane(out, 3, &out->ink, ink);
    set_plane(out, 4, &out->ground, ground);
    fputs(text, out->stream);
}

static void put_plain(screen *out, const char *text)
{
    put(out, text, NO_COLOUR, NO_COLOUR);
}

static colour ink_on(colour ground)
{
    if (ground == NO_COLOUR)
        return NO_COLOUR;
    unsigned brightness =
        3 * colour_channel(ground, 0) + 6 * colour_channel(ground, 1) + colour_channel(ground, 2);
    return brightness > 1150 ? 0x000000 : 0xFFFFFF;
}

/* ---- Marks ---- */

static const char *arrow_of(const tx_entity *entity)
{
    static const char *const arrows[] = {"↑", "↖", "←", "↙", "↓", "↘", "→", "↗"};
    double sector = 0;
    tx_heading_round(tx_entity_number(entity, tx_property("Heading")), 8, 0, &sector);
    return arrows[(size_t)lround(sector + 8) % TX_COUNT(arrows)];
}

static size_t index_at(double fraction, size_t count)
{
    return tx_smaller((size_t)(fraction * (double)count), count - 1);
}

/* Puts a text over the cells from that place in the arena on, as far as the line goes. */
static void put_marks(screen *out, tx_vec2 fraction, const char *text)
{
    mark *line = out->marks + index_at(fraction.y, out->lines) * out->columns;
    for (size_t column = index_at(fraction.x, out->columns); *text && column < out->columns;) {
        character c = character_at(text, strlen(text));
        snprintf(line[column++].text, sizeof line->text, "%.3s", c.shown);
        text += c.length;
    }
}

/* The next entity that stands in the picture. */
static const tx_entity *next_shown(const chart *picture, const tx_entity *entity, tx_vec2 *fraction)
{
    do
        entity = tx_entity_next(picture->state, entity);
    while (entity && !arena_locate(&picture->grid->floor, entity_position(entity), fraction));
    return entity;
}

/* An entity's arrow, and a letter that ties it to its name beside the arena. */
static void entity_tag(const tx_entity *entity, size_t index, char tag[LABEL_SIZE])
{
    snprintf(tag, LABEL_SIZE, "%s%c", arrow_of(entity), index < 26 ? (int)('A' + index) : '\0');
}

/* Writes a region's label into the arena. A cell holds only a narrow character, so a label with
 * wide ones is left to the legend. */
static void put_caption(screen *out, const caption *words)
{
    const char *label = words->of->label;
    double half = (double)(strlen(label) - (*label != 0)) / 2 / (double)out->columns;
    if (terminal_cells(label, TX_STRLEN) == strlen(label) && half <= words->room)
        put_marks(out, tx_vec2_make(fmax(0, words->at.x - half), words->at.y), label);
}

static void place_marks(screen *out)
{
    const chart *picture = out->picture;
    const arena_layout *floor = &picture->grid->floor;
    tx_vec2 fraction;
    for (size_t i = 0; out->in_colour && i < picture->caption_count; i++)
        put_caption(out, &picture->captions[i]);
    for (size_t i = 0; i < picture->pin_count; i++)
        if (arena_locate(floor, picture->pins[i].at, &fraction))
            put_marks(out, fraction, "*");
    for (size_t i = 0; i < WAYMARK_COUNT; i++) {
        if (floor->has_waymark[i] && arena_locate(floor, floor->waymarks[i], &fraction)) {
            fraction.x = fmax(0, fraction.x - 1 / (double)out->columns);
            put_marks(out, fraction, (char[]){'[', WAYMARK_LETTERS[i], ']', '\0'});
        }
    }

    /* Arrows come in a second pass, so that no letter hides one. */
    for (int pass = 0; pass < 2; pass++) {
        size_t index = 0;
        for (const tx_entity *each = NULL; (each = next_shown(picture, each, &fraction));) {
            char tag[LABEL_SIZE];
            entity_tag(each, index++, tag);
            put_marks(out, fraction, pass == 0 ? tag : arrow_of(each));
        }
    }
}

/* ---- Printing ---- */

static colour paint_at(const screen *out, size_t column, size_t row)
{
    uint8_t index = out->picture->cells[row * out->columns + column];
    return index == SHADE_OUTSIDE ? NO_COLOUR : out->picture->shades[index].paint;
}

static void print_cell(screen *out, size_t column, size_t line)
{
    const char *marked = out->marks[line * out->columns + column].text;
    if (!out->in_colour) {
        uint8_t index = out->picture->cells[line * out->columns + column];
        if (*marked)
            fputs(marked, out->stream);
        else
            fputc(index == SHADE_OUTSIDE ? ' ' : out->picture->shades[index].symbol, out->stream);
        return;
    }
    colour upper = paint_at(out, column, 2 * line);
    colour lower = paint_at(out, column, 2 * line + 1);
    if (*marked)
        put(out, marked, ink_on(upper), upper);
    else if (upper != NO_COLOUR)
        put(out, "▀", upper, lower);
    else
        put(out, lower == NO_COLOUR ? " " : "▄", lower, NO_COLOUR);
}

static void print_entity(screen *out, const tx_entity *entity, size_t index)
{
    char tag[LABEL_SIZE];
    char name[LABEL_SIZE];
    entity_tag(entity, index, tag);
    entity_label(entity, name);
    fprintf(out->stream, "  %s %s", tag, name);
}

static void print_arena(screen *out)
{
    const arena_layout *floor = &out->picture->grid->floor;
    char labels[3][LABEL_SIZE];
    for (int i = 0; i < 3; i++) {
        coordinate_label(floor, floor->centre.y + (i - 1) * floor->reach.y, labels[i]);
        if ((int)strlen(labels[i]) > out->margin)
            out->margin = (int)strlen(labels[i]);
    }

    int middle = (int)strlen(" | W ") + (int)out->columns / 2 + 1;
    fprintf(out->stream, "%*s%*s\n", out->margin + 2, "y", middle - 2, "N");
    tx_vec2 unused;
    const tx_entity *entity = next_shown(out->picture, NULL, &unused);
    for (size_t line = 0; line < out->lines; line++) {
        bool is_middle = line == out->lines / 2;
        const char *label = line == 0                ? labels[0]
                            : line == out->lines - 1 ? labels[2]
                            : is_middle              ? labels[1]
                                                     : "";
        fprintf(out->stream, "%*s %s %s ", out->margin, label, *label ? "┤" : "│",
                is_middle ? "W" : " ");
        size_t end = out->columns;
        bool has_more = is_middle || entity;
        while (!has_more && !out->in_colour && !*out->marks[line * out->columns + end - 1].text &&
               out->picture->cells[line * out->columns + end - 1] == SHADE_OUTSIDE)
            end--;
        for (size_t column = 0; column < end; column++)
            print_cell(out, column, line);
        put_plain(out, is_middle ? " E" : has_more ? "  " : "");
        if (entity) {
            print_entity(out, entity, line);
            entity = next_shown(out->picture, entity, &unused);
        }
        fputc('\n', out->stream);
    }
    fprintf(out->stream, "%*s │%*s\n", out->margin, "", middle - 2, "S");
}

static void print_x_axis(screen *out)
{
    const arena_layout *floor = &out->picture->grid->floor;
    const size_t ticks[] = {0, out->columns / 2, out->columns - 1};
    fprintf(out->stream, "%*s └───", out->margin, "");
    for (size_t column = 0; column < out->columns; column++) {
        bool is_tick = column == ticks[0] || column == ticks[1] || column == ticks[2];
        fputs(is_tick ? "┬" : "─", out->stream);
    }
    fputs(" x\n", out->stream);

    int used = 0;
    for (int i = 0; i < 3; i++) {
        char label[LABEL_SIZE];
        coordinate_label(floor, floor->centre.x + (i - 1) * floor->reach.x, label);
        int end = out->margin + (int)(strlen(" | W ") + ticks[i] + strlen(label) / 2) + 1;
        used += fprintf(out->stream, " %*s", end > used ? end - used - 1 : 0, label);
    }
    fputc('\n', out->stream);
}

static void print_shade(screen *out, const shade *entry)
{
    char symbol[2] = {entry->symbol, '\0'};
    put(out, out->in_colour ? "█" : symbol, entry->paint, NO_COLOUR);
}

static void print_swatch(screen *out, const shade *entry)
{
    put_plain(out, "  ");
    bool is_own_symbol = entry->label[0] == entry->symbol && !entry->label[1];
    if (out->in_colour || !is_own_symbol) {
        print_shade(out, entry);
        print_shade(out, entry);
        put_plain(out, " ");
    }
    char *text = legend_text(entry);
    put_plain(out, text);
    free(text);
}

static void print_legend(screen *out)
{
    const chart *picture = out->picture;
    fprintf(out->stream, "%s%s", picture->quantity, *picture->quantity ? ":" : "");
    if (picture->kind == CHART_HEAT) {
        char label[LABEL_SIZE];
        chart_scale_label(picture, 0, label);
        fprintf(out->stream, "  %s ", label);
        for (size_t i = 0; i < SCALE_STEPS; i++)
            print_shade(out, &picture->shades[(2 * i + 1) * MAX_SHADES / SCALE_STEPS / 2]);
        chart_scale_label(picture, 1, label);
        put_plain(out, " ");
        put_plain(out, label);
    }
    for (size_t i = 0; picture->kind != CHART_HEAT && i < picture->shade_count; i++) {
        if (i > 0 && i % 8 == 0)
            fprintf(out->stream, "\n%*s ", (int)terminal_cells(picture->quantity, TX_STRLEN), "");
        print_swatch(out, &picture->shades[i]);
    }
    if (picture->grid->failures > 0) {
        print_swatch(out, &picture->shades[SHADE_FAILED]);
        fputs(": ", out->stream);
        terminal_puts(out->stream, translated(picture->grid->failure.message));
    }
    fputc('\n', out->stream);
}

void blocks_print(FILE *stream, const chart *picture)
{
    size_t columns = picture->grid->columns;
    size_t lines = picture->grid->rows / (has_colour(stream) ? 2 : 1);
    screen out = {
        .stream = stream,
        .picture = picture,
        .columns = columns,
        .lines = lines,
        .in_colour = has_colour(stream),
        .in_true_colour = has_true_colour(),
        .ink = NO_COLOUR,
        .ground = NO_COLOUR,
        .marks = must_have(calloc(columns * lines, sizeof(mark))),
    };
    place_marks(&out);
    print_arena(&out);
    print_x_axis(&out);
    print_legend(&out);
    free(out.marks);
}
