/*
 * The descriptors that the original declares.
 *
 * Engines alias one binding under several types, and use more sets than a device may have. So each
 * distinct use of a binding gets a binding of its own in set 0, on both sides alike. Declarations
 * that can write stay together, since a shader can tell whether they alias. So do those of a
 * buffer in "may_read", since one stage's declaration may come to stand for another's.
 */
#ifndef SPVLTO_VERIFY_READ_BINDINGS_H
#define SPVLTO_VERIFY_READ_BINDINGS_H

#include <vulkan/vulkan.h>

#include "verify/read/module.h"

/* Descriptors in an array of open length. Indices are wrapped to fit. */
enum {
    RUNTIME_DESCRIPTORS = 4
};

struct binding {
    const struct module *module; /* of its first declaration */
    const uint32_t *variable;
    const uint32_t *type; /* of one descriptor: a struct, an image or a sampler */
    uint32_t set, number, count;
    VkDescriptorType kind;
    uint32_t shape; /* a hash of what the shader expects to find there */
    VkShaderStageFlags stages;
    bool writable;
    bool compares; /* it takes part in a depth comparison */
};

typedef LIST(struct binding) binding_list;

binding_list list_bindings(const struct side *original);

/* The index of the binding that serves a variable of either side, or NONE. */
uint32_t find_binding(const binding_list *bindings, const struct module *module,
                      const uint32_t *variable);

#endif
