/* The one scene that every ray meets. Nothing in it is opaque. */
#ifndef SPVLTO_VERIFY_DRAW_ACCELERATION_H
#define SPVLTO_VERIFY_DRAW_ACCELERATION_H

#include "verify/draw/objects.h"

/*
 * Two shells of triangles around the origin, with gaps for some rays to miss; or with `as_box`, one
 * box for an intersection stage. Commands must have been begun.
 */
VkAccelerationStructureKHR create_ray_scene(struct device *device, bool as_box);

#endif
