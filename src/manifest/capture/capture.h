/*
 * Reads Fossilize captures, which record the pipelines that a game creates. An entry may refer to
 * one in another file, so all files are read into one capture before any pipeline is listed.
 *
 *     archive     the entries of a file          record_*    what is kept of each entry
 *     assemble    a pipeline and its libraries   constants   specialization values by type
 *     catalogue   the manifest
 */
#ifndef SPVLTO_MANIFEST_CAPTURE_CAPTURE_H
#define SPVLTO_MANIFEST_CAPTURE_CAPTURE_H

#include "manifest/capture/records.h"
#include "support/diagnostics.h"

/* Fossilize's numbers for the kinds of entry that matter here. */
enum capture_tag {
    TAG_MODULE = 4,
    TAG_RENDER_PASS = 5,
    TAG_GRAPHICS = 6,
    TAG_COMPUTE = 7,
    TAG_RAY_TRACING = 9
};

struct record {
    struct record *next;
    const char *file;
    enum capture_tag tag;
    uint64_t hash;
    union {
        struct captured_module module;
        struct captured_render_pass render_pass;
        struct captured_pipeline pipeline;
    };
};

/* Zero is an empty capture. */
struct capture {
    struct record *first, *last; /* in the order of the files */
    json_t *index;               /* the address of each record, by tag and hash */
    uint64_t inflated_bytes;
    struct storage storage;
};

/* Adds the entries of a file. Borrows `path`, but not `bytes`. Returns false after an error. */
bool capture_read(struct capture *capture, const char *path, const void *bytes, size_t size,
                  struct diagnostics *diagnostics);

/* NULL if no file had that entry. */
struct record *capture_find(const struct capture *capture, enum capture_tag tag, uint64_t hash);

void capture_free(struct capture *capture);

#endif
