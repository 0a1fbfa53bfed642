/* The shapes of the game's assets. No source has the game's files, so a row is either established,
 * by agreeing with Pictomancy or Triggernometry, or inferred from names and from packs' sizes. */
#include "floor/floor.h"

#define CIRCLE .figure = TX_FIGURE_CIRCLE
#define FAN .figure = TX_FIGURE_FAN, .radius = 1
#define RECT .figure = TX_FIGURE_RECT
#define INFERRED .is_inferred = true

/* The first row that fits counts. In a name that starts with a star, which may then stand anywhere
 * in the asset's, # is a digit. Digits that a row leaves open give a fan's degrees, or a donut's
 * outer and inner size. */
static const struct {
    const char *names;
    tx_asset asset;
} rows[] = {
    {"Circle general_1bf", {CIRCLE, .radius = 1}},
    {"general_1bgt m0611_sircle_01x m0347_sircle_01m1 k5d1_omen_o01pg gl_circle_water01e1",
     {CIRCLE, INFERRED, .radius = 1}},
    {"m0532om_don01x", {CIRCLE, INFERRED, .is_hollow = true, .radius = 1}},
    {"n4b5_tr_g05o0g", {CIRCLE, INFERRED, .is_hollow = true, .radius = 1 / 1.09}},
    {"Rect general02f", {RECT}},
    {"m131om_setu0f z6r1_b4_ibox_01k1 e5d1_b1_kblaser_t1 er_general02f mdl_general_02x "
     "m0531_sp03l_o0v m0830_laser_dark_01k1 exa_rz_o1v",
     {RECT, INFERRED}},
    {"Rect2 general_x02f", {RECT, .behind = 1}},
    {"er_general_x02t z5r3_cross_01c2", {RECT, INFERRED, .behind = 1}},
    {"Fan15 Fan20 Fan30 Fan45 Fan60 Fan80 Fan90 Fan120 Fan130 Fan135 Fan150 Fan180 Fan210 Fan270",
     {FAN}},
    {"Fan40 Fan100 Fan225 Fan240", {FAN, INFERRED}},
    {"gl_fan180_6014g2", {FAN, INFERRED, .degrees = 180, .inner = 14.0 / 60}},
    {"gl_fan90_2520_o0g", {FAN, INFERRED, .degrees = 90, .inner = 20.0 / 25}},
    {"*_fan##_ *_fan###_", {FAN, INFERRED}},
    {"*_sircle_#### *_sicle_#### *_circle_####",
     {.figure = TX_FIGURE_DONUT, INFERRED, .radius = 1}},
    {"x6d3_b2_triangle90_p1", {.figure = TX_FIGURE_TRIANGLE}},
};

/* Whether the text starts with the pattern. `digits` gets the number that its digits make. */
static bool starts_like(tx_str text, tx_str pattern, unsigned *digits)
{
    *digits = 0;
    for (size_t i = 0; i < pattern.length; i++) {
        if (i == text.length)
            return false;
        char c = text.data[i], wanted = pattern.data[i];
        if (wanted == '#' ? !tx_is_digit(c) : tx_ascii_lower(c) != tx_ascii_lower(wanted))
            return false;
        if (tx_is_digit(c))
            *digits = *digits * 10 + (unsigned)(c - '0');
    }
    return true;
}

static bool fits(tx_str name, tx_str pattern, unsigned *digits)
{
    if (pattern.data[0] != '*')
        return name.length == pattern.length && starts_like(name, pattern, digits);
    for (size_t at = 0; at < name.length; at++)
        if (starts_like(tx_str_from(name, at), tx_str_from(pattern, 1), digits))
            return true;
    return false;
}

tx_asset tx_find_asset(tx_str name)
{
    for (size_t i = 0; i < TX_COUNT(rows); i++) {
        for (tx_str rest = tx_str_of(rows[i].names), pattern; tx_next_name(&rest, &pattern);) {
            tx_asset asset = rows[i].asset;
            unsigned digits;
            if (!fits(name, pattern, &digits))
                continue;
            if (asset.figure == TX_FIGURE_FAN && asset.degrees == 0)
                asset.degrees = digits;
            if (asset.figure != TX_FIGURE_DONUT)
                return asset;
            unsigned outer = digits / 100, inner = digits % 100;
            if (inner < outer) {
                asset.inner = (double)inner / outer;
                return asset;
            }
        }
    }
    return (tx_asset){.figure = TX_FIGURE_UNKNOWN};
}
