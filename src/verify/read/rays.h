/*
 * What the ray tracing partners and the shader binding table agree on. The lone stage is the first
 * of its side. Only the generated ray generation stage selects LONE_RECORD, so the rays and calls
 * that the lone stage itself starts reach partners, and never recurse.
 */
#ifndef SPVLTO_VERIFY_READ_RAYS_H
#define SPVLTO_VERIFY_READ_RAYS_H

enum {
    LAUNCH_WIDTH = 5,
    LAUNCH_HEIGHT = 3,
    LONE_RECORD = 15 /* the largest offset that a ray can give */
};

#endif
