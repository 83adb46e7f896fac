/* Gathers the facts that the caller gets with the words. */
#ifndef SPVLTO_FACTS_DESCRIBE_H
#define SPVLTO_FACTS_DESCRIBE_H

#include "link/linker.h"

/* After pack_pipeline(): lists what became of each original output. */
void describe_outputs(struct linker *linker);

/* After find_pipeline_liveness(): lists the live outputs. */
void describe_liveness(struct linker *linker);

/* Before write_pipeline(): restates each stage's `keep` for the module that will be written. */
void describe_keep(struct linker *linker);

/* After write_pipeline(): measures the written modules. */
void describe_modules(struct linker *linker);

/* After write_pipeline(): lists the declarations that no module uses. */
void describe_unused(struct linker *linker);

/* Last: completes each stage's result. */
void describe_stages(struct linker *linker);

#endif
