/* World and screen coordinates. The screen is measured in pixels, with +x right and +y down. */
#ifndef TRIGEX_CAMERA_H
#define TRIGEX_CAMERA_H

#include "rotation.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct tx_camera {
    tx_vec2 position;     /* the world point shown at screen_centre */
    tx_rotation rotation; /* from the screen's axes to the world's; see tx_heading_rotation */
    double pixels_per_unit;
    tx_vec2 screen_centre;
} tx_camera;

TX_API tx_vec2 tx_camera_to_screen(tx_camera camera, tx_vec2 world);

/* Undefined if pixels_per_unit is 0. */
TX_API bool tx_camera_from_screen(tx_camera camera, tx_vec2 screen, tx_vec2 *world);

#ifdef __cplusplus
}
#endif

#endif
