#include "trigex/heading.h"

#include "geometry/internal.h"

#define MAX_DIGITS 15

double tx_heading_from_angle(double angle)
{
    return wrap_angle(TX_PI / 2 - angle);
}

/* The two conventions mirror each other, so one formula converts both ways. */
double tx_heading_to_angle(double heading)
{
    return tx_heading_from_angle(heading);
}

static double turn_from_north(double heading)
{
    return tx_modulo(heading + TX_PI, 2 * TX_PI);
}

bool tx_heading_is_between(double heading, double from, double to)
{
    double at = turn_from_north(heading);
    double start = turn_from_north(from);
    double end = turn_from_north(to);
    if (start > end) /* the arc passes north */
        return at >= start || at <= end;
    return at >= start && at <= end;
}

bool tx_heading_round(double heading, double n, int digits, double *sector)
{
    if (digits > MAX_DIGITS)
        return false;
    double exact = tx_heading_sector(heading, n);
    if (digits < 0)
        return deliver_number(exact, sector);

    double scale = 1;
    for (int i = 0; i < digits; i++)
        scale *= 10;
    return deliver_number(rint(exact * scale) / scale + 0.0, sector);
}

/* The signed way from a to b on a circle of that circumference. */
static double arc(double a, double b, double circumference, tx_turn turn)
{
    if (turn == TX_TURN_COUNTERCLOCKWISE)
        return tx_modulo(b - a, circumference);
    if (turn == TX_TURN_CLOCKWISE)
        return -tx_modulo(a - b, circumference);
    return tx_modulo(b - a + circumference / 2, circumference) - circumference / 2;
}

double tx_heading_lerp(double a, double b, double t, tx_turn turn)
{
    return tx_heading_wrap(a + arc(a, b, 2 * TX_PI, turn) * t);
}

bool tx_sector_lerp(double a, double b, double n, double t, tx_turn turn, double *sector)
{
    double lowest = n < 0 ? -0.5 : 0.0;
    double reached = a + arc(a, b, fabs(n), turn) * t;
    return deliver_number(tx_modulo(reached - lowest, fabs(n)) + lowest, sector);
}
