/*
 * Order a loop's phis so that assigning them one after another gives the right values.
 *
 *     i = phi(0, i + 1)                 s = phi(0, s + k[i])
 *     s = phi(0, s + k[i])        =>    i = phi(0, i + 1)
 *
 * SPIR-V assigns all phis at once. SPIRV-Cross assigns them in order, writes `s + k[i]` out in the
 * assignment, and does not notice that `i` has changed by then. So each phi goes after all those
 * whose next value reads it. Where they read each other in a cycle, a next value is copied before
 * the first assignment.
 *
 * Changes no value. Must come after simplify(), which would remove the copies.
 */
#include "analysis/loops.h"
#include "ir/build.h"
#include "ir/structure.h"
#include "passes/passes.h"

/* A set of phis is one 64-bit word. Phis past that many go last, and their values are copied. */
enum {
    MAX_ORDERED = 64
};

typedef uint64_t phi_set;

/* Which phis of one loop a value is computed from, without passing through another phi. */
struct dependence {
    const struct ir_block *loop; /* the loop for which `reads` was computed */
    phi_set reads;
};

struct orderer {
    struct ir_module *module;
    struct dependence *dependences; /* by id */
    ir_inst_array stack;
    struct ir_block *header;
    uint32_t back_edge;
};

static bool is_known(const struct orderer *orderer, const struct ir_inst *value)
{
    return value->op == SpvOpPhi || value->op == SpvOpFunction ||
           ir_available_before(value, orderer->header) ||
           orderer->dependences[value->id].loop == orderer->header;
}

static phi_set known_reads(const struct orderer *orderer, const struct ir_inst *value)
{
    const struct dependence *dependence = &orderer->dependences[value->id];
    return dependence->loop == orderer->header ? dependence->reads : 0;
}

static phi_set find_reads(struct orderer *orderer, struct ir_inst *value)
{
    ir_inst_array *stack = &orderer->stack;
    IR_PUSH(orderer->module->scratch, *stack, value);
    while (stack->count) {
        uint32_t height = stack->count;
        const struct ir_inst *top = stack->at[height - 1];
        phi_set reads = 0;
        for (uint32_t i = 0; i < top->arg_count && !is_known(orderer, top); i++) {
            if (!is_known(orderer, ir_arg(top, i)))
                IR_PUSH(orderer->module->scratch, *stack, ir_arg(top, i));
            reads |= known_reads(orderer, ir_arg(top, i));
        }
        if (stack->count != height)
            continue;
        if (!is_known(orderer, top))
            orderer->dependences[top->id] = (struct dependence){orderer->header, reads};
        stack->count--;
    }
    return known_reads(orderer, value);
}

static void copy_next_value(const struct orderer *orderer, struct ir_inst *phi)
{
    struct ir_inst *next = ir_arg(phi, orderer->back_edge);
    struct ir_block *latch = orderer->header->preds.at[orderer->back_edge];
    if (!ir_available_before(next, orderer->header) && !(next->type->flags & IR_OPAQUE))
        phi->args[orderer->back_edge] = ir_build_copy(ir_before(latch->last), next);
}

/* The first waiting phi that no other waiting phi reads. In a cycle, the first waiting phi. */
static uint32_t choose_next(const phi_set *reads, uint32_t count, phi_set waiting)
{
    phi_set is_read = 0;
    for (uint32_t i = 0; i < count; i++)
        is_read |= waiting >> i & 1 ? reads[i] : 0;
    phi_set candidates = waiting & ~is_read ? waiting & ~is_read : waiting;
    uint32_t first = 0;
    while (!(candidates >> first & 1))
        first++;
    return first;
}

static void order_loop(struct orderer *orderer)
{
    struct ir_inst *phis[MAX_ORDERED];
    phi_set reads[MAX_ORDERED];
    phi_set waiting = 0;
    uint32_t count = 0;
    struct ir_inst *rest = orderer->header->first;
    for (; rest->op == SpvOpPhi && count < MAX_ORDERED; rest = rest->next, count++) {
        phis[count] = rest;
        waiting |= (phi_set)1 << count;
        orderer->dependences[rest->id] = (struct dependence){orderer->header, (phi_set)1 << count};
    }
    for (uint32_t i = 0; i < count; i++)
        reads[i] = find_reads(orderer, ir_arg(phis[i], orderer->back_edge)) & ~((phi_set)1 << i);

    while (waiting) {
        uint32_t next = choose_next(reads, count, waiting);
        waiting &= ~((phi_set)1 << next);
        for (uint32_t i = 0; i < count; i++) {
            if ((waiting >> i & 1) && (reads[i] >> next & 1)) {
                copy_next_value(orderer, phis[i]);
                reads[i] = 0;
            }
        }
        ir_remove(phis[next]);
        ir_insert(orderer->header, rest, phis[next]);
    }
    for (; rest->op == SpvOpPhi; rest = rest->next)
        copy_next_value(orderer, rest);
}

static void order_function(struct ir_function *function)
{
    struct orderer orderer = {.module = function->module};
    IR_EACH_BLOCK (header, function) {
        if (!header->continue_target || !header->continue_target->reachable ||
            header->first->op != SpvOpPhi || header->first->next->op != SpvOpPhi)
            continue;
        if (!orderer.dependences)
            orderer.dependences = IR_TABLE(orderer.module, struct dependence);
        orderer.header = header;
        orderer.back_edge = loop_back_edge(header);
        if (orderer.back_edge != IR_NONE)
            order_loop(&orderer);
    }
}

change_set order_phis(struct optimizer *optimizer)
{
    for (uint32_t i = 0; i < optimizer->module->functions.count; i++)
        order_function(optimizer->module->functions.at[i]);
    return CHANGED_VALUES;
}
