#include "trigex/camera.h"

#include "geometry/internal.h"

tx_vec2 tx_camera_to_screen(tx_camera camera, tx_vec2 world)
{
    tx_vec2 local = tx_rotation_apply_inverse(camera.rotation, tx_vec2_sub(world, camera.position));
    return tx_vec2_add_scaled(camera.screen_centre, local, camera.pixels_per_unit);
}

bool tx_camera_from_screen(tx_camera camera, tx_vec2 screen, tx_vec2 *world)
{
    tx_vec2 local;
    if (!tx_vec2_divide(tx_vec2_sub(screen, camera.screen_centre), camera.pixels_per_unit, &local))
        return false;
    tx_vec2 offset = tx_rotation_apply(camera.rotation, local);
    return deliver_vec2(tx_vec2_add(camera.position, offset), world);
}
