/* The floor: the shapes, waymarks and head markers that packs draw through their callbacks.
 *
 *     static void paint(void *user, const tx_drawing *drawing)
 *     {
 *         if (drawing->outline_count > 0)
 *             fill_polygon(drawing->outline, drawing->hole, drawing->color);
 *         else
 *             put_label(drawing->x, drawing->y, drawing->name);
 *     }
 *     tx_simulator_floor(simulator, paint, NULL);
 *
 * The floor is part of a simulator's run, and is as that run's clock and entities have it. A live
 * host lists it on each frame. To look back at any moment of a log, give a timeline's plan a `tick`
 * and list the floor at each TX_REPORT_FLOOR. docs/drawings.md has the rules and the limits. */
#ifndef TRIGEX_FLOOR_H
#define TRIGEX_FLOOR_H

#include "simulate.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Places are in the world and sizes in yalms. What a drawing does not have is NULL or 0. */
typedef struct tx_drawing {
    const char *kind; /* "shape", "waymark" or "marker" */

    /* A shape's asset as the pack wrote it, "A" to "4", or a marker's name such as "attack1". */
    const char *name;
    double x, y; /* a marker is where its bearer is */
    uint32_t bearer;

    /* Red, green, blue and opacity from 0 to 1, for any drawing: the pack's, or else the game's. */
    const double *color;
    size_t color_count;

    /* The rest is for shapes: "circle", "donut", "fan", "rect", "polygon", or "unknown" for an
     * asset whose shape is not known, which has no outline and covers nothing. */
    const char *shape;
    const char *tag;
    double heading;
    double radius, inner; /* `inner` is the radius of the hole */
    double angle;         /* a fan's whole opening, in radians */
    double stretch;       /* how much a round shape is widened across its heading; mostly 1 */
    double width, ahead, behind; /* of a rect */
    bool is_inferred; /* the asset's shape follows from its name and its use, not from a source */
    bool is_hollow;   /* the game shows only its edge */

    /* Polygons as x, y, x, y and so on, so each count is twice the number of corners. Only a donut
     * has a hole. Curves are cut into steps of at most 5°. */
    const double *outline;
    size_t outline_count;
    const double *hole;
    size_t hole_count;

    /* The IDs of the players who stand in it. */
    const uint32_t *inside;
    size_t inside_count;

    /* The four numbers of the block's `Color`, which may exceed 1; none if it has no such key. */
    const double *given_color;
    size_t given_color_count;

    /* When it appeared and when it is to go, in ms since the first line; the latter may be
     * infinite. Then the block that made it, as bytes of the attribute's value. */
    double time, end_time;
    uint32_t pack; /* from 0 in the order of loading */
    const tx_part *trigger, *action;
    const tx_attribute *attribute;
    size_t start, end;
} tx_drawing;

/* The drawing lasts for the call, which may not change the simulator. */
typedef void tx_drawing_fn(void *user, const tx_drawing *drawing);

/* Lists what is on the floor now, in the order to paint it: the shapes, oldest first, then the
 * waymarks, then the markers. It cannot fail, and may be called during a report. */
TX_API void tx_simulator_floor(const tx_simulator *simulator, tx_drawing_fn *visit, void *user);

/* Counts the shapes that cover a point, edges included, and lists them unless `visit` is NULL. */
TX_API size_t tx_simulator_covering(const tx_simulator *simulator, double x, double y,
                                    tx_drawing_fn *visit, void *user);

#ifdef __cplusplus
}
#endif

#endif
