/* The whole geometry library. It needs only libm, keeps no state and never allocates.
 * vec2.h states the conventions that the headers share. */
#ifndef TRIGEX_GEOMETRY_H
#define TRIGEX_GEOMETRY_H

#include "aoe.h"
#include "body.h"
#include "camera.h"
#include "distance.h"
#include "facing.h"
#include "heading.h"
#include "interpolate.h"
#include "mat2.h"
#include "motion.h"
#include "polar.h"
#include "polygon.h"
#include "rotation.h"
#include "timer.h"
#include "transform.h"
#include "transform_tree.h"
#include "vec2.h"

#endif
