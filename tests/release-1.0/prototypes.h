/* The functions of release 1.0. A compiler refuses these if today's headers declare one otherwise.
 */
#include <trigex/geometry.h>
#include <trigex/host.h>
#include <trigex/inspect.h>
#include <trigex/state.h>
#include <trigex/trigex.h>

// NOLINTBEGIN(readability-redundant-declaration,readability-inconsistent-*)
bool tx_circle_contains(tx_circle circle, tx_vec2 point);
bool tx_donut_contains(tx_donut donut, tx_vec2 point);
bool tx_cone_contains(tx_cone cone, tx_vec2 point);
bool tx_rect_contains(tx_rect rect, tx_vec2 point);
bool tx_circle_time_to_reach(tx_circle circle, tx_vec2 start, tx_vec2 velocity, double *seconds);
bool tx_circle_sweep(tx_circle circle, tx_vec2 from, tx_vec2 to, double *fraction);
bool tx_body_make(tx_transform transform, double mass, double inertia, tx_body *out);
void tx_body_apply_force(tx_body *body, tx_vec2 force, tx_vec2 world_point);
void tx_body_apply_force_at_local(tx_body *body, tx_vec2 force, tx_vec2 local_point);
void tx_body_apply_local_force(tx_body *body, tx_vec2 local_force, tx_vec2 local_point);
void tx_body_apply_impulse(tx_body *body, tx_vec2 impulse, tx_vec2 world_point);
void tx_body_apply_impulse_at_local(tx_body *body, tx_vec2 impulse, tx_vec2 local_point);
void tx_body_apply_local_impulse(tx_body *body, tx_vec2 local_impulse, tx_vec2 local_point);
bool tx_body_step(tx_body *body, tx_vec2 gravity, double max_speed, double seconds);
tx_vec2 tx_body_velocity_at(const tx_body *body, tx_vec2 world_point);
tx_vec2 tx_body_velocity_at_local(const tx_body *body, tx_vec2 local_point);
tx_relative_motion tx_body_relative_motion(const tx_body *body, const tx_body *observer);
tx_vec2 tx_camera_to_screen(tx_camera camera, tx_vec2 world);
bool tx_camera_from_screen(tx_camera camera, tx_vec2 screen, tx_vec2 *world);
double tx_distance_euclidean(const double *a, const double *b, size_t dimensions);
double tx_distance_manhattan(const double *a, const double *b, size_t dimensions);
double tx_distance_chebyshev(const double *a, const double *b, size_t dimensions);
const char *tx_status_name(tx_status status);
tx_rotation tx_heading_rotation(double heading);
bool tx_heading_intersect(tx_vec2 p, double p_heading, tx_vec2 q, double q_heading, tx_vec2 *out);
tx_vec2 tx_heading_point_velocity(tx_vec2 point, tx_vec2 centre, tx_vec2 velocity,
                                  double turn_rate);
double tx_heading_from_angle(double angle);
double tx_heading_to_angle(double heading);
bool tx_heading_is_between(double heading, double from, double to);
bool tx_heading_round(double heading, double n, int digits, double *sector);
double tx_heading_lerp(double a, double b, double t, tx_turn turn);
bool tx_sector_lerp(double a, double b, double n, double t, tx_turn turn, double *sector);
tx_status tx_reply_text(tx_reply *reply, const char *text, size_t length);
void tx_reply_error(tx_reply *reply, const char *message);
tx_status tx_vm_set_host(tx_vm *vm, const tx_host *host);
tx_regex *tx_regex_new(const tx_engine *engine, const char *pattern, size_t length,
                       tx_error *error);
void tx_regex_free(tx_regex *regex);
size_t tx_regex_group_count(const tx_regex *regex);
const char *tx_regex_group_name(const tx_regex *regex, size_t group);
tx_status tx_regex_match(const tx_regex *regex, const char *subject, size_t length, tx_state *state,
                         bool *matched, tx_error *error);
tx_status tx_program_reads(const tx_program *program, tx_read_fn *visit, void *user);
size_t tx_vm_misses(const tx_vm *vm, tx_read_fn *visit, void *user);
tx_meaning tx_program_meaning(const tx_program *program);
tx_status tx_lint(const tx_engine *engine, tx_mode mode, const char *source, size_t length,
                  tx_finding_fn *report, tx_read_fn *visit, void *user);
tx_status tx_explain(tx_vm *vm, const tx_program *program, tx_finding_fn *report, void *user,
                     tx_result *result, tx_error *error);
void tx_disassemble(const tx_program *program, tx_line_fn *write, void *user);
size_t tx_program_size(const tx_program *program);
uint64_t tx_vm_paste_count(const tx_vm *vm);
const tx_topic *tx_topic_at(tx_topic_kind kind, size_t index);
bool tx_vec2_nlerp(tx_vec2 a, tx_vec2 b, double t, tx_vec2 *out);
bool tx_vec2_slerp(tx_vec2 a, tx_vec2 b, double t, tx_vec2 *out);
bool tx_vec2_slerp_via(tx_vec2 a, tx_vec2 b, double t, tx_slerp_way way, tx_vec2 *out);
bool tx_mat2_invert(tx_mat2 m, tx_mat2 *out);
bool tx_mat2_solve(tx_mat2 m, tx_vec2 target, tx_vec2 *out);
bool tx_motion_step(tx_motion motion, tx_vec2 acceleration, tx_vec2 gravity, double max_speed,
                    double seconds, tx_motion *out);
bool tx_damp(tx_vec2 velocity, double keep, double seconds, tx_vec2 *out);
bool tx_knockback(tx_vec2 point, tx_vec2 source, double distance, tx_vec2 *out);
bool tx_jump_speed(double gravity, double height, double *speed);
bool tx_pixels_to_metres(double pixels, double pixels_per_metre, double *metres);
tx_polar tx_polar_make(double length, double angle);
tx_polar tx_polar_from_vec2(tx_vec2 v);
tx_vec2 tx_polar_to_vec2(tx_polar p);
bool tx_polar_angle(tx_polar p, double *out);
tx_polar tx_polar_rotate(tx_polar p, double angle);
tx_polar tx_polar_scale(tx_polar p, double factor);
tx_polar tx_polar_add(tx_polar a, tx_polar b);
bool tx_line_intersect(tx_vec2 p, tx_vec2 p_direction, tx_vec2 q, tx_vec2 q_direction,
                       tx_vec2 *out);
tx_vec2 tx_segment_nearest(tx_vec2 a, tx_vec2 b, tx_vec2 point);
bool tx_support_point(const tx_vec2 *points, size_t count, tx_vec2 direction, size_t *index);
bool tx_polygon_contains(const tx_vec2 *corners, size_t count, tx_vec2 point);
bool tx_convex_overlap(const tx_vec2 *a, size_t a_count, const tx_vec2 *b, size_t b_count);
void tx_transform_points(tx_transform t, const tx_vec2 *local, size_t count, tx_vec2 *world);
bool tx_bounds_of(tx_transform t, const tx_vec2 *points, size_t count, tx_bounds *out);
bool tx_bounds_contains(tx_bounds bounds, tx_vec2 point);
bool tx_bounds_overlap(tx_bounds a, tx_bounds b);
tx_rotation tx_rotation_from_angle(double angle);
bool tx_rotation_toward(tx_vec2 direction, tx_rotation *out);
double tx_rotation_angle(tx_rotation r);
bool tx_rotation_renormalize(tx_rotation r, tx_rotation *out);
tx_state *tx_state_new(const tx_engine *engine);
void tx_state_free(tx_state *state);
tx_status tx_state_clear(tx_state *state);
tx_status tx_set(tx_state *state, tx_store store, const char *name, const char *text, size_t length,
                 tx_error *error);
int tx_capture_slot(tx_state *state, const char *name, tx_error *error);
tx_status tx_set_capture(tx_state *state, int slot, const char *text, size_t length,
                         tx_error *error);
tx_status tx_set_empty(tx_state *state, tx_store store, const char *name, tx_error *error);
tx_status tx_list_push(tx_state *state, tx_store store, const char *name, const char *text,
                       size_t length, tx_error *error);
tx_status tx_dict_set(tx_state *state, tx_store store, const char *name, const char *key,
                      const char *text, size_t length, tx_error *error);
tx_status tx_table_set(tx_state *state, tx_store store, const char *name, size_t column, size_t row,
                       const char *text, size_t length, tx_error *error);
tx_status tx_unset(tx_state *state, tx_store store, const char *name);
tx_status tx_unset_all(tx_state *state, tx_store store);
void tx_state_visit(const tx_state *state, tx_store store, tx_item_fn *visit, void *user);
tx_entity *tx_entity_add(tx_state *state, uint32_t id, tx_error *error);
tx_entity *tx_entity_find(const tx_state *state, uint32_t id);
tx_status tx_entity_remove(tx_state *state, uint32_t id);
tx_status tx_entity_remove_all(tx_state *state);
tx_entity *tx_entity_next(const tx_state *state, const tx_entity *entity);
tx_status tx_set_player(tx_state *state, uint32_t id);
uint32_t tx_player(const tx_state *state);
tx_status tx_set_party_order(tx_state *state, const uint32_t *ids, size_t count);
size_t tx_party_order(const tx_state *state, uint32_t ids[TX_PARTY_SIZE]);
int tx_property(const char *name);
const char *tx_property_name(int property);
tx_property_type tx_property_type_of(int property);
tx_status tx_entity_set_number(tx_entity *entity, int property, double number, tx_error *error);
tx_status tx_entity_set_text(tx_entity *entity, int property, const char *text, size_t length,
                             tx_error *error);
double tx_entity_number(const tx_entity *entity, int property);
const char *tx_entity_text(const tx_entity *entity, int property);
tx_status tx_entity_set_effects(tx_entity *entity, const tx_effect *effects, size_t count,
                                tx_error *error);
const tx_effect *tx_entity_effects(const tx_entity *entity, size_t *count);
void tx_cooldown_advance(tx_cooldown *cooldown, double seconds);
bool tx_cooldown_is_ready(tx_cooldown cooldown);
bool tx_cooldown_use(tx_cooldown *cooldown);
unsigned tx_fixed_step_advance(tx_fixed_step *timer, double seconds, unsigned max_steps);
bool tx_transform_inverse_direction(tx_transform t, tx_vec2 world, tx_vec2 *local);
bool tx_transform_inverse_point(tx_transform t, tx_vec2 world, tx_vec2 *local);
tx_transform tx_transform_compose(tx_transform parent, tx_transform child);
bool tx_transform_invert(tx_transform t, tx_transform *out);
tx_mat3 tx_transform_to_mat3(tx_transform t);
bool tx_transform_from_mat3(tx_mat3 m, tx_transform *out);
void tx_transform_tree_init(tx_transform_tree *tree, tx_transform_node *storage, size_t capacity);
bool tx_transform_tree_grow(tx_transform_tree *tree, tx_transform_node *storage, size_t capacity);
bool tx_transform_tree_add(tx_transform_tree *tree, tx_transform_id parent, tx_transform local,
                           tx_transform_id *id);
bool tx_transform_tree_remove(tx_transform_tree *tree, tx_transform_id id);
bool tx_transform_tree_parent(const tx_transform_tree *tree, tx_transform_id id,
                              tx_transform_id *parent);
bool tx_transform_tree_set_parent(tx_transform_tree *tree, tx_transform_id id,
                                  tx_transform_id parent);
bool tx_transform_tree_local(const tx_transform_tree *tree, tx_transform_id id,
                             tx_transform *local);
bool tx_transform_tree_set_local(tx_transform_tree *tree, tx_transform_id id, tx_transform local);
bool tx_transform_tree_world(tx_transform_tree *tree, tx_transform_id id, tx_transform *world);
bool tx_transform_tree_set_world(tx_transform_tree *tree, tx_transform_id id, tx_transform world);
size_t tx_transform_tree_update(tx_transform_tree *tree);
const char *tx_version(void);
tx_engine *tx_engine_new(const tx_config *config);
void tx_engine_free(tx_engine *engine);
tx_status tx_engine_set_limit(tx_engine *engine, tx_limit limit, size_t value);
size_t tx_engine_limit(const tx_engine *engine, tx_limit limit);
int tx_bind_number(tx_engine *engine, const char *name, tx_error *error);
int tx_bind_vector(tx_engine *engine, const char *name, tx_error *error);
tx_status tx_bind_function(tx_engine *engine, const char *name, size_t min_args, size_t max_args,
                           tx_function_fn *function, void *user, tx_error *error);
tx_program *tx_compile(const tx_engine *engine, tx_mode mode, const char *source, size_t length,
                       tx_error *error);
void tx_program_free(tx_program *program);
tx_vm *tx_vm_new(const tx_engine *engine, tx_state *state);
void tx_vm_free(tx_vm *vm);
tx_status tx_vm_set_state(tx_vm *vm, tx_state *state);
double *tx_vm_inputs(tx_vm *vm);
tx_status tx_vm_set_option(tx_vm *vm, tx_option option, bool on);
void tx_vm_seed(tx_vm *vm, uint64_t seed);
tx_status tx_run(tx_vm *vm, const tx_program *program, tx_result *result, tx_error *error);
tx_status tx_run_number(tx_vm *vm, const tx_program *program, double *number, tx_error *error);
tx_status tx_run_columns(tx_vm *vm, const tx_program *program, const double *const *inputs,
                         size_t input_count, size_t rows, double *xs, double *ys, size_t *failed,
                         tx_error *error);
tx_simd tx_vm_simd(const tx_vm *vm);
tx_status tx_vm_set_simd(tx_vm *vm, tx_simd simd);
size_t tx_format_number(double number, char text[TX_NUMBER_SIZE]);
bool tx_parse_number(const char *text, size_t length, double *number);
int tx_comparison(const char *name);
bool tx_comparison_is_numeric(int comparison);
tx_status tx_compare(tx_vm *vm, int comparison, const tx_program *left, const tx_program *right,
                     bool *holds, tx_error *error);
bool tx_vec2_almost_equal(tx_vec2 a, tx_vec2 b, int places);
bool tx_vec2_divide(tx_vec2 v, double divisor, tx_vec2 *out);
bool tx_vec2_angle(tx_vec2 v, double *out);
bool tx_vec2_angle_between(tx_vec2 a, tx_vec2 b, double *out);
bool tx_vec2_normalize(tx_vec2 v, tx_vec2 *out);
bool tx_vec2_with_length(tx_vec2 v, double length, tx_vec2 *out);
bool tx_vec2_clamp_length(tx_vec2 v, double limit, tx_vec2 *out);
bool tx_vec2_project(tx_vec2 v, tx_vec2 axis, tx_vec2 *out);
tx_vec2 tx_vec2_rotate(tx_vec2 v, double angle);
// NOLINTEND(readability-redundant-declaration,readability-inconsistent-*)
