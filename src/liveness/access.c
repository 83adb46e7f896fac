#include "liveness/access.h"

#include "ir/constants.h"
#include "ir/pointers.h"

bool io_locate(const struct ir_module *module, const struct io_variable *variable,
               const struct ir_inst *inst, struct io_access *access)
{
    struct ir_path path;
    ir_trace(module, ir_arg(inst, 0), &path);
    *access =
        (struct io_access){variable->type, .all_vertices = variable->per_vertex && !path.length};
    if (variable->per_vertex && path.length)
        access->vertex = path.indices[0];
    for (uint32_t i = variable->per_vertex; i < path.length; i++) {
        uint32_t index = 0;
        if (!ir_constant_index(path.indices[i], &index)) {
            access->dynamic_lane = path.indices[i];
            return ir_is_vector(access->type);
        }
        if (index >= ir_member_count(access->type))
            return false;
        access->first += ir_first_scalar(access->type, index);
        access->type = ir_member_type(module, access->type, index);
    }
    return variable->slot_count != 0;
}
