#include "link/varyings/payload.h"

#include "ir/pointers.h"
#include "passes/interface/trim_members.h"

/* `variable` becomes NULL if there is no payload. False for one that must be left alone. */
static bool find_payload(const struct ir_module *module, struct ir_inst **variable)
{
    *variable = NULL;
    for (uint32_t i = 0; i < module->variables.count; i++) {
        struct ir_inst *global = module->variables.at[i];
        if (global->literals[0] != SpvStorageClassTaskPayloadWorkgroupEXT ||
            !(global->flags & IR_LISTED))
            continue;
        if (*variable || global->op != SpvOpVariable || global->arg_count ||
            !ir_pointee(global)->scalars)
            return false;
        *variable = global;
    }
    return true;
}

void match_payload(struct stage *first)
{
    if (first->kind != SPVLTO_STAGE_TASK || !next_stage(first))
        return;
    struct shader *task = &first->shader;
    struct shader *mesh = &next_stage(first)->shader;
    struct ir_inst *written = NULL;
    struct ir_inst *received = NULL;
    task->payload = mesh->payload = (struct payload){0};
    if (!task->module || !mesh->module || first->given.shared || next_stage(first)->given.shared ||
        !find_payload(task->module, &written) || !find_payload(mesh->module, &received) ||
        !written || (received && !ir_types_match(ir_pointee(written), ir_pointee(received))))
        return;
    bool *read = IR_NEW(task->module->arena, bool, ir_pointee(written)->scalars);
    task->payload = (struct payload){written, read};
    mesh->payload = (struct payload){received, read};
}

bool keeps_whole_payload(const struct stage *stage)
{
    struct ir_inst *variable = NULL;
    return stage->kind == SPVLTO_STAGE_TASK && !stage->shader.payload.variable &&
           (!find_payload(stage->shader.module, &variable) || variable);
}

/* `name` is such as "payload.lights.range", or NULL. */
static void record_lost_members(struct ir_arena *arena, struct boundary *boundary,
                                const struct member *member, struct ir_inst *type, const char *name)
{
    if (!member->needed) {
        IR_PUSH(arena, boundary->lost_members, name);
        return;
    }
    type = ir_strip_arrays(type);
    for (uint32_t i = 0; i < member->count; i++) {
        const char *own = ir_name(arena, type, i);
        record_lost_members(arena, boundary, &member->members[i], type->args[i],
                            name && own ? ir_format(arena, "%s.%s", name, own) : own);
    }
}

bool trim_payload(struct linker *linker, struct stage *task)
{
    struct ir_inst *written = task->shader.payload.variable;
    if (!written)
        return false;
    struct stage *stages[] = {task, next_stage(task)};
    size_t count = next_stage(task)->shader.payload.variable ? 2 : 1;
    struct member *root = members_of(task->shader.module, ir_pointee(written));
    for (size_t i = 0; i < count; i++) {
        struct stage *stage = stages[i];
        blame(linker, stage);
        need_members(stage->shader.module, stage->shader.payload.variable, root);
    }
    if (!finish_members(root))
        return false;

    record_lost_members(&linker->output.arena, boundary_after(task), root, ir_pointee(written),
                        ir_name(&linker->output.arena, written, IR_NONE));
    for (size_t i = 0; i < count; i++) {
        struct stage *stage = stages[i];
        blame(linker, stage);
        trim_members(stage->shader.module, stage->shader.payload.variable, root);
        stage->settled = false;
    }
    match_payload(task);
    return true;
}
