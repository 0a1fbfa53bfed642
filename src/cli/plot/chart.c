#include "cli/plot/chart.h"

#include <stdlib.h>
#include <string.h>

#include "cli/status.h"
#include "trigex/heading.h"
#include "trigex/interpolate.h"

enum { MAX_SECTORS = 36, OUTLIER_SAMPLE = 4096 };

/* Dark to light, so that it also reads in grey; and a wheel, whose ends meet. */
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

/* t is at least 0 and below 1. */
static colour along(const colour *stops, size_t count, double t)
{
    double place = t * (double)(count - 1);
    size_t stop = (size_t)place;
    return mix(stops[stop], stops[stop + 1], place - (double)stop);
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
    picture->quantity = "result";
    picture->shades[0] = (shade){.paint = MISS_COLOUR, .symbol = '.', .label = "false"};
    picture->shades[1] = (shade){.paint = HIT_COLOUR, .symbol = '#', .label = "true"};
    picture->shade_count = 2;
    for (size_t i = 0; i < cell_count(picture->grid); i++)
        picture->cells[i] = fabs(picture->grid->values[i]) >= TX_TOLERANCE;
}

/* ---- Sectors ---- */

static size_t place_among(const double *sorted, size_t count, double value)
{
    size_t place = 0;
    while (place < count && sorted[place] < value)
        place++;
    return place;
}

/* The distinct values in order; 0 if there are too many for a legend. */
static size_t find_sectors(const field *grid, double numbers[MAX_SECTORS])
{
    size_t count = 0;
    for (size_t i = 0; i < cell_count(grid); i++) {
        double value = grid->values[i];
        size_t place = place_among(numbers, count, value);
        if (!isfinite(value) || (place < count && numbers[place] == value))
            continue;
        if (count == MAX_SECTORS)
            return 0;
        memmove(numbers + place + 1, numbers + place, (count++ - place) * sizeof(double));
        numbers[place] = value;
    }
    return count;
}

static tx_vec2 cell_middle(const field *grid, size_t cell)
{
    size_t row = cell / grid->columns;
    return tx_vec2_make(((double)(cell % grid->columns) + 0.5) / (double)grid->columns,
                        ((double)row + 0.5) / (double)grid->rows);
}

/* Each sector's cell nearest to its centre of area, which itself may lie in another sector. */
static void find_middles(chart *picture)
{
    const field *grid = picture->grid;
    struct {
        tx_vec2 sum;
        double cells, nearest;
    } sectors[SHADE_OUTSIDE + 1] = {0};
    for (size_t i = 0; i < cell_count(grid); i++) {
        uint8_t index = picture->cells[i];
        sectors[index].sum = tx_vec2_add(sectors[index].sum, cell_middle(grid, i));
        sectors[index].cells++;
        sectors[index].nearest = INFINITY;
    }
    for (size_t i = 0; i < cell_count(grid); i++) {
        uint8_t index = picture->cells[i];
        tx_vec2 centre = tx_vec2_scale(sectors[index].sum, 1 / sectors[index].cells);
        double distance = tx_vec2_distance_squared(centre, cell_middle(grid, i));
        if (index < picture->shade_count && distance < sectors[index].nearest) {
            sectors[index].nearest = distance;
            picture->shades[index].middle = cell_middle(grid, i);
        }
    }
}

static bool shade_sectors(chart *picture)
{
    static const char symbols[] = "0123456789abcdefghijklmnopqrstuvwxyz";
    double numbers[MAX_SECTORS] = {0};
    size_t count = find_sectors(picture->grid, numbers);
    if (count == 0)
        return false;

    bool are_own_symbols = numbers[0] >= 0 && numbers[count - 1] < MAX_SECTORS;
    for (size_t i = 0; i < count; i++)
        are_own_symbols &= numbers[i] == floor(numbers[i]);
    for (size_t i = 0; i < count; i++) {
        shade *sector = &picture->shades[i];
        colour hue = along(wheel_stops, COUNT_OF(wheel_stops), (double)i / (double)count);
        sector->paint = count > 8 && i % 2 ? mix(hue, 0xFFFFFF, 0.45) : hue;
        sector->symbol = symbols[are_own_symbols ? (size_t)numbers[i] : i];
        snprintf(sector->label, LABEL_SIZE, "%.6g", numbers[i] + 0.0);
    }
    picture->kind = CHART_SECTORS;
    picture->quantity = "sector";
    picture->shade_count = count;
    for (size_t i = 0; i < cell_count(picture->grid); i++)
        picture->cells[i] = (uint8_t)place_among(numbers, count, picture->grid->values[i]);
    return true;
}

/* ---- Heat maps ---- */

static int compare_numbers(const void *a, const void *b)
{
    double first = *(const double *)a;
    double second = *(const double *)b;
    return (first > second) - (first < second);
}

/* Next to a pole, as in 1/d(...), a few values would take up the whole scale. */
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
    picture->quantity = is_heading                         ? "heading"
                        : grid->meaning == TX_MEANS_VECTOR ? "length"
                                                           : "value";
    picture->shade_count = MAX_SHADES;
    for (size_t i = 0; i < MAX_SHADES; i++) {
        double t = ((double)i + 0.5) / MAX_SHADES;
        picture->shades[i].paint = is_heading ? along(wheel_stops, COUNT_OF(wheel_stops), t)
                                              : along(heat_stops, COUNT_OF(heat_stops), t);
        picture->shades[i].symbol = symbols[i * strlen(symbols) / MAX_SHADES];
    }

    /* In halves, since the whole range may be more than a double holds. */
    double half_range = picture->high / 2 - picture->low / 2;
    for (size_t i = 0; i < cell_count(grid); i++) {
        double t = half_range > 0 ? (grid->values[i] / 2 - picture->low / 2) / half_range : 0.5;
        picture->cells[i] = t >= 1 ? MAX_SHADES - 1 : t > 0 ? (uint8_t)(t * MAX_SHADES) : 0;
    }
}

void chart_init(chart *picture, const field *grid, const char *title, const tx_state *state)
{
    *picture = (chart){.grid = grid, .title = title, .state = state};
    picture->cells = must_have(calloc(cell_count(grid), 1));
    picture->shades[SHADE_FAILED] =
        (shade){.paint = FAILED_COLOUR, .symbol = '!', .label = "fails"};

    if (grid->meaning != TX_MEANS_DIRECTION || !shade_sectors(picture)) {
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
    if (picture->kind == CHART_SECTORS)
        find_middles(picture);
}

void chart_free(chart *picture)
{
    free(picture->cells);
    picture->cells = NULL;
}

/* Rounds to about a hundredth of the span. */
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

void coordinate_label(const arena *floor, double coordinate, char label[LABEL_SIZE])
{
    label_within("", coordinate, floor->radius / 10, label);
}

const char *entity_label(const tx_entity *entity, char label[LABEL_SIZE])
{
    const char *name = tx_entity_text(entity, tx_property("Name"));
    snprintf(label, LABEL_SIZE, "%X", (unsigned)tx_entity_number(entity, tx_property("ID")));
    return *name ? name : label;
}
