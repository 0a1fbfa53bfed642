#include "cli/plot/chart.h"

#include <stdlib.h>
#include <string.h>

#include "cli/terminal.h"
#include "trigex/heading.h"
#include "trigex/interpolate.h"

enum { OUTLIER_SAMPLE = 4096, LABEL_CELLS = 28 };

/* A heat map runs from dark to light, so that it also reads in grey. Headings get a wheel of
 * colours, whose ends meet. */
static const colour heat_stops[] = {0x27306E, 0x2B6A99, 0x2FA198, 0x86CB6B, 0xF7EC73};
static const colour wheel_stops[] = {0x6FA8E8, 0x59C9B4, 0x9BD164, 0xF3D35B,
                                     0xF5975C, 0xE884B4, 0xA98BE6, 0x6FA8E8};

unsigned colour_channel(colour value, int channel)
{
    return value >> (16 - 8 * channel) & 0xFF;
}

static colour mix(colour a, colour b, double t)
{
    colour mixed = 0;
    for (int i = 0; i < 3; i++)
        mixed = mixed << 8 | (colour)lround(tx_lerp(colour_channel(a, i), colour_channel(b, i), t));
    return mixed;
}

/* The colour that lies a fraction t of the way along the stops, where 0 <= t < 1. */
static colour along(const colour *stops, size_t count, double t)
{
    double place = t * (double)(count - 1);
    size_t stop = (size_t)place;
    return mix(stops[stop], stops[stop + 1], place - (double)stop);
}

char *escaped_and_cut(const char *text, size_t max_cells)
{
    char *shown = must_have(calloc(max_cells + 1, sizeof(character){0}.shown));
    size_t cells = 0, used = 0;
    for (size_t at = 0, length = strlen(text); at < length;) {
        character c = character_at(text + at, length - at);
        cells += c.cells ? c.cells : 1;
        const char *piece = cells > max_cells ? "…" : strchr("\t\r\n", text[at]) ? " " : c.shown;
        memcpy(shown + used, piece, strlen(piece) + 1);
        used += strlen(piece);
        at = cells > max_cells ? length : at + c.length;
    }
    return shown;
}

void set_label(char label[LABEL_SIZE], const char *text)
{
    char *shown = escaped_and_cut(text, LABEL_CELLS);
    snprintf(label, LABEL_SIZE, "%s", shown);
    free(shown);
}

static size_t cell_count(const field *grid)
{
    return grid->columns * grid->rows;
}

static bool is_all_truth(const field *grid)
{
    for (size_t i = 0; i < cell_count(grid); i++)
        if (isfinite(grid->values[i]) && grid->values[i] != 0 && grid->values[i] != 1)
            return false;
    return true;
}

static void shade_area(chart *picture)
{
    picture->kind = CHART_AREA;
    picture->quantity = _("result");
    picture->shades[0] = (shade){.paint = MISS_COLOUR, .symbol = '.'};
    picture->shades[1] = (shade){.paint = HIT_COLOUR, .symbol = '#'};
    set_label(picture->shades[0].label, _("false"));
    set_label(picture->shades[1].label, _("true"));
    picture->shade_count = 2;
    for (size_t i = 0; i < cell_count(picture->grid); i++)
        picture->cells[i] = fabs(picture->grid->values[i]) >= TX_TOLERANCE;
}

/* ---- Regions ---- */

static const char region_symbols[] = "0123456789abcdefghijklmnopqrstuvwxyz";

static void start_regions(chart *picture, const char *quantity, size_t count)
{
    picture->kind = CHART_REGIONS;
    picture->quantity = quantity;
    picture->shade_count = count;
    for (size_t i = 0; i < count; i++) {
        colour hue = along(wheel_stops, TX_COUNT(wheel_stops), (double)i / (double)count);
        picture->shades[i] = (shade){.paint = count > 8 && i % 2 ? mix(hue, 0xFFFFFF, 0.45) : hue,
                                     .symbol = region_symbols[(i + 10) % MAX_REGIONS],
                                     .has_caption = true};
    }
}

static size_t place_among(const double *sorted, size_t count, double value)
{
    size_t place = 0;
    while (place < count && sorted[place] < value)
        place++;
    return place;
}

/* Lists the field's distinct values in order. Returns their count, or 0 if they are too many for
 * a legend. */
static size_t find_sectors(const field *grid, double numbers[MAX_REGIONS])
{
    size_t count = 0;
    for (size_t i = 0; i < cell_count(grid); i++) {
        double value = grid->values[i];
        size_t place = place_among(numbers, count, value);
        if (!isfinite(value) || (place < count && numbers[place] == value))
            continue;
        if (count == MAX_REGIONS)
            return 0;
        memmove(numbers + place + 1, numbers + place, (count++ - place) * sizeof(double));
        numbers[place] = value;
    }
    return count;
}

static bool shade_sectors(chart *picture)
{
    double numbers[MAX_REGIONS] = {0};
    size_t count = find_sectors(picture->grid, numbers);
    if (count == 0)
        return false;

    bool are_own_symbols = numbers[0] >= 0 && numbers[count - 1] < MAX_REGIONS;
    for (size_t i = 0; i < count; i++)
        are_own_symbols &= numbers[i] == floor(numbers[i]);
    start_regions(picture, _("sector"), count);
    for (size_t i = 0; i < count; i++) {
        picture->shades[i].symbol = region_symbols[are_own_symbols ? (size_t)numbers[i] : i];
        snprintf(picture->shades[i].label, LABEL_SIZE, "%.6g", numbers[i] + 0.0);
    }
    for (size_t i = 0; i < cell_count(picture->grid); i++)
        picture->cells[i] = (uint8_t)place_among(numbers, count, picture->grid->values[i]);
    return true;
}

static void shade_texts(chart *picture)
{
    const field *grid = picture->grid;
    start_regions(picture, _("call-out"), grid->text_count);
    for (size_t i = 0; i < grid->text_count; i++) {
        if (!*grid->texts[i])
            picture->shades[i] = (shade){.paint = MISS_COLOUR, .symbol = '.'};
        set_label(picture->shades[i].label, *grid->texts[i] ? grid->texts[i] : _("(nothing)"));
    }
    for (size_t i = 0; i < cell_count(grid); i++)
        picture->cells[i] = isfinite(grid->values[i]) ? (uint8_t)grid->values[i] : 0;
}

/* ---- Layers ---- */

/* The last of the layers in a set of bits, or `none`. */
static uint8_t last_layer(unsigned bits, size_t none)
{
    uint8_t last = 0;
    while (bits >> (last + 1))
        last++;
    return bits ? last : (uint8_t)none;
}

/* The layers whose outline passes through a cell, as a set of bits: those that hold in it but
 * not in all the cells near it. */
static unsigned layers_ending(const field *grid, size_t cell, size_t width)
{
    size_t column = cell % grid->columns, down = width * grid->columns;
    const size_t near[] = {
        column >= width ? cell - width : cell, column + width < grid->columns ? cell + width : cell,
        cell >= down ? cell - down : cell, cell + down < cell_count(grid) ? cell + down : cell};
    unsigned ending = 0;
    for (size_t i = 0; i < TX_COUNT(near); i++)
        if (isfinite(grid->values[near[i]]))
            ending |= (unsigned)grid->values[cell] & ~(unsigned)grid->values[near[i]];
    return ending;
}

/* Danger covers safety, so that no spot looks safe that is not. Each area has an outline, which
 * shows it under the others. The shades are the areas, then the floor, then the outlines. */
static void shade_layers(chart *picture, const layer *layers, size_t count)
{
    static const colour dangers[] = {0xF2836B, 0xF7B05B, 0xE58FB8, 0xD9695F, 0xF2CF63, 0xC99A7A};
    static const colour havens[] = {0x7FD39A, 0x7CCBE0, 0xB5DE78, 0x5FBFB0};
    const field *grid = picture->grid;
    start_regions(picture, "", count);
    unsigned dangerous = 0;
    for (size_t i = 0, safe_count = 0; i < count; safe_count += layers[i++].is_safe) {
        shade *area = &picture->shades[i];
        area->paint = layers[i].is_safe ? havens[safe_count % TX_COUNT(havens)]
                                        : dangers[(i - safe_count) % TX_COUNT(dangers)];
        if (layers[i].has_paint)
            area->paint = mix(layers[i].paint, 0xFFFFFF, 0.35);
        set_label(area->label, layers[i].label     ? layers[i].label
                               : layers[i].is_safe ? _("safe")
                                                   : _("danger"));
        area->is_safe = layers[i].is_safe && layers[i].label;
        picture->shades[count + 1 + i].paint = mix(area->paint, 0, 0.3);
        dangerous |= layers[i].is_safe ? 0 : 1U << i;
    }
    picture->shades[count] = (shade){.paint = MISS_COLOUR, .symbol = '.'};

    size_t outline = (tx_larger(grid->columns, grid->rows) + 100) / 300;
    for (size_t i = 0; i < cell_count(grid); i++) {
        unsigned bits = isfinite(grid->values[i]) ? (unsigned)grid->values[i] : 0;
        bits = bits & dangerous ? bits & dangerous : bits;
        unsigned ending = bits ? bits & layers_ending(grid, i, outline) : 0;
        picture->cells[i] =
            ending ? (uint8_t)(count + 1 + last_layer(ending, 0)) : last_layer(bits, count);
    }
}

/* ---- Heat maps ---- */

static int compare_numbers(const void *a, const void *b)
{
    double first = *(const double *)a;
    double second = *(const double *)b;
    return (first > second) - (first < second);
}

/* Narrows the scale to leave out the extremes. Next to a pole, as in 1/d(...), a few values
 * would otherwise take up all of it. */
static void set_outliers_aside(chart *picture)
{
    const field *grid = picture->grid;
    double sample[OUTLIER_SAMPLE];
    size_t count = 0;
    for (size_t i = 0; i < OUTLIER_SAMPLE; i++) {
        /* Steps of the golden ratio never fall into line with the rows. */
        double place = fmod((double)i * 0.6180339887498949, 1);
        double value = grid->values[(size_t)(place * (double)cell_count(grid))];
        if (isfinite(value))
            sample[count++] = value;
    }
    if (count == 0)
        return;
    qsort(sample, count, sizeof(double), compare_numbers);
    double low = sample[count / 50];
    double high = sample[count - 1 - count / 50];
    if (low < high && high - low < picture->high / 8 - picture->low / 8) {
        picture->has_lower = low > picture->low;
        picture->has_higher = high < picture->high;
        picture->low = low;
        picture->high = high;
    }
}

static void find_range(chart *picture)
{
    picture->low = INFINITY;
    picture->high = -INFINITY;
    for (size_t i = 0; i < cell_count(picture->grid); i++) {
        double value = picture->grid->values[i];
        if (isfinite(value)) {
            picture->low = value < picture->low ? value : picture->low;
            picture->high = value > picture->high ? value : picture->high;
        }
    }
    set_outliers_aside(picture);
}

static void shade_heat(chart *picture)
{
    static const char symbols[] = ".:-=+*%@";
    const field *grid = picture->grid;
    find_range(picture);
    bool is_heading = grid->meaning == TX_MEANS_HEADING && picture->low >= -TX_PI - TX_TOLERANCE &&
                      picture->high <= TX_PI + TX_TOLERANCE;
    if (is_heading) {
        picture->low = -TX_PI;
        picture->high = TX_PI;
    }
    picture->kind = CHART_HEAT;
    picture->quantity = is_heading                         ? _("heading")
                        : grid->meaning == TX_MEANS_VECTOR ? _("length")
                                                           : _("value");
    picture->shade_count = MAX_SHADES;
    for (size_t i = 0; i < MAX_SHADES; i++) {
        double t = ((double)i + 0.5) / MAX_SHADES;
        picture->shades[i].paint = is_heading ? along(wheel_stops, TX_COUNT(wheel_stops), t)
                                              : along(heat_stops, TX_COUNT(heat_stops), t);
        picture->shades[i].symbol = symbols[i * strlen(symbols) / MAX_SHADES];
    }

    /* The values are halved first, since the whole range may be more than a double holds. */
    double half_range = picture->high / 2 - picture->low / 2;
    for (size_t i = 0; i < cell_count(grid); i++) {
        double t = half_range > 0 ? (grid->values[i] / 2 - picture->low / 2) / half_range : 0.5;
        picture->cells[i] = t >= 1 ? MAX_SHADES - 1 : t > 0 ? (uint8_t)(t * MAX_SHADES) : 0;
    }
}

void chart_shade(chart *picture, const layer *layers, size_t layer_count)
{
    const field *grid = picture->grid;
    picture->cells = must_have(calloc(cell_count(grid), 1));
    picture->shades[SHADE_FAILED] = (shade){.paint = FAILED_COLOUR, .symbol = '!'};
    set_label(picture->shades[SHADE_FAILED].label, _("fails"));

    if (layer_count > 0 || picture->pins) {
        shade_layers(picture, layers, layer_count);
    } else if (grid->text_count > 0) {
        shade_texts(picture);
    } else if (grid->meaning != TX_MEANS_DIRECTION || !shade_sectors(picture)) {
        /* `c ? 1 : 0` and a product of tests are true or false as well. */
        bool may_be_truth = grid->meaning == TX_MEANS_NUMBER || grid->failures == grid->inside;
        if (grid->meaning == TX_MEANS_TRUTH || (may_be_truth && is_all_truth(grid)))
            shade_area(picture);
        else
            shade_heat(picture);
    }
    for (size_t i = 0; i < cell_count(grid); i++)
        if (!isfinite(grid->values[i]))
            picture->cells[i] = isnan(grid->values[i]) ? SHADE_FAILED : SHADE_OUTSIDE;
    if (picture->kind == CHART_REGIONS)
        place_captions(picture);
}

/* Writes a value as a label, rounded to about a hundredth of the span that it is part of. */
static void label_within(const char *lead, double value, double span, char label[LABEL_SIZE])
{
    double unit = pow(10, floor(log10(span)) - 2);
    double rounded = round(value / unit) * unit;
    snprintf(label, LABEL_SIZE, "%s%.9g", lead, (isfinite(rounded) ? rounded : value) + 0.0);
}

void chart_scale_label(const chart *picture, double fraction, char label[LABEL_SIZE])
{
    const char *lead = fraction <= 0 && picture->has_lower    ? "≤ "
                       : fraction >= 1 && picture->has_higher ? "≥ "
                                                              : "";
    double value = picture->low * (1 - fraction) + picture->high * fraction;
    label_within(lead, value, picture->high - picture->low, label);
}

void coordinate_label(const arena_layout *floor, double coordinate, char label[LABEL_SIZE])
{
    label_within("", coordinate, fmin(floor->reach.x, floor->reach.y) / 10, label);
}

char *legend_text(const shade *entry)
{
    return entry->is_safe ? format_text(_("%s (safe)"), entry->label)
                          : must_have(strdup(entry->label));
}

void entity_label(const tx_entity *entity, char label[LABEL_SIZE])
{
    set_label(label, tx_entity_text(entity, tx_property("Name")));
    if (!*label)
        snprintf(label, LABEL_SIZE, "%X", (unsigned)tx_entity_id(entity));
}
