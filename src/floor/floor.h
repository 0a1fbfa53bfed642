/* The inside of a floor, which keeps what PictoACT blocks have made. Waymarks and markers are kept
 * by the world, where log lines set them too.
 *
 * A *block* is read once and never changes, so its shapes and the floor's copies share it. A *pose*
 * is what a later block may change of a shape. An *instance* is a block with a pose: a shape on the
 * floor, or something that waits for its time. */
#ifndef TX_FLOOR_FLOOR_H
#define TX_FLOOR_FLOOR_H

#include "base/builder.h"
#include "base/error.h"
#include "trigex/floor.h"
#include "trigex/heading.h"

enum {
    TX_MOST_INSTANCES = 10000, /* shapes and waiting blocks together */
    TX_MOST_CORNERS = 1000
};

/* ---- assets.c ---- */

typedef enum tx_figure {
    TX_FIGURE_UNKNOWN,
    TX_FIGURE_CIRCLE,
    TX_FIGURE_DONUT,
    TX_FIGURE_FAN,
    TX_FIGURE_RECT,
    TX_FIGURE_TRIANGLE,
    TX_FIGURE_POLYGON
} tx_figure;

/* The sizes are for a scale of 1. */
typedef struct tx_asset {
    tx_figure figure;
    bool is_inferred, is_hollow;
    double radius, inner, degrees, behind;
} tx_asset;

tx_asset tx_find_asset(tx_str name);

/* ---- Blocks and instances ---- */

/* A point, or with an ID wherever that entity is. */
typedef struct tx_spot {
    tx_vec2 at;
    double height;
    uint32_t id;
} tx_spot;

/* A heading, or a spot to face. */
typedef struct tx_aim {
    bool is_given, is_toward;
    double heading;
    tx_spot spot;
} tx_aim;

typedef struct tx_pose {
    tx_spot position, origin;
    tx_aim aim, frame_aim;
    double scale[2], mirror[2], color[4];
    bool has_position, has_origin, has_scale, has_mirror[2], has_color;
} tx_pose;

typedef enum tx_block_action {
    TX_BLOCK_CREATE,
    TX_BLOCK_CHANGE,
    TX_BLOCK_REMOVE,
    TX_BLOCK_EXAFLARE,
    TX_BLOCK_TRIANGULATE
} tx_block_action;

/* Where a block was written. */
typedef struct tx_provenance {
    const tx_pack *pack;
    const tx_part *trigger, *action;
    const tx_attribute *attribute;
    tx_span span;
} tx_provenance;

/* Times are in seconds, as the pack gives them. */
typedef struct tx_block {
    size_t holders, size;
    tx_provenance from;
    tx_block_action action;
    tx_asset asset;
    tx_pose pose;
    double delay, life; /* a negative life is for ever */
    bool waits, has_tag, has_turn;

    /* The series of an ExaFlare. */
    size_t count;
    double first_delay, interval, first_number, turn;
    tx_spot step;

    tx_regex *regex; /* selects by tag, or NULL */
    tx_str tag, omen;
    tx_str scale_formulas[2]; /* those that read _d, and so are computed late; otherwise empty */
    const tx_vec2 *corners;
    size_t corner_count;
} tx_block;

typedef struct tx_instance {
    struct tx_instance *next;
    tx_block *block, *scaler; /* the second gave the scale */
    tx_block_action action;
    tx_pose pose;
    double life;
    double time, end_time; /* in ms; `time` is when a waiting one is due */
    uint64_t order;        /* among all that is due at the same time */
} tx_instance;

typedef struct tx_floor {
    const tx_engine *engine;
    tx_world *world;
    tx_vm *vm; /* for the scales that read _d; NULL until there is one */

    /* The simulator's clock, and its count of all that has been queued. */
    const double *now;
    uint64_t *last_order;

    tx_instance *shapes;  /* oldest first */
    tx_instance *newest;  /* the last of those, or NULL */
    tx_instance *waiting; /* soonest first */
    size_t load;          /* both together, where a waiting ExaFlare counts as all its shapes */
    double next_end;      /* no shape ends before this */
    bool has_changed;
} tx_floor;

/* ---- floor.c ---- */

/* Carries out a block, or makes it wait. The floor keeps a copy, and takes over the regex. */
bool tx_floor_take(tx_floor *floor, const tx_block *block, tx_error *error);

/* The two things that a floor does by itself, once the clock has come to their time. On failure
 * the second gives the block's place. */
void tx_floor_expire(tx_floor *floor);
bool tx_floor_run_waiting(tx_floor *floor, tx_provenance *from, tx_error *error);

/* Each drops what a pack has made, or with NULL what any has. */
void tx_floor_drop_shapes(tx_floor *floor, const tx_pack *pack);
void tx_floor_drop_waiting(tx_floor *floor, const tx_pack *pack);

/* Both floors must have the same engine. False when out of memory. */
bool tx_assign_floor(tx_floor *to, const tx_floor *from);
void tx_free_floor(tx_floor *floor);

/* ---- shapes.c ---- */

/* A drawing with room for what it points to. */
typedef struct tx_sketch {
    tx_drawing drawing;
    tx_figure figure;
    double color[4];
    tx_vec2 corners[TX_MOST_CORNERS];
    uint32_t inside[256];
} tx_sketch;

/* Works out where a shape is now, and its sizes. False if it is not shown. Only a polygon gets its
 * outline here; the second function adds that of any other, and who stands inside. */
bool tx_sketch_shape(const tx_floor *floor, const tx_instance *shape, tx_sketch *sketch);
void tx_finish_sketch(const tx_floor *floor, tx_sketch *sketch);
bool tx_sketch_covers(const tx_sketch *sketch, tx_vec2 point);

void tx_list_marks(const tx_world *world, tx_drawing_fn *visit, void *user);

/* The place in the world of a local point, in a frame that may be stretched or mirrored. */
tx_vec2 tx_through_frame(tx_vec2 local, tx_vec2 origin, double heading, const double factors[2]);

#endif
