"""One shader of each stage, given its inputs and outputs.

The x, y and w of positions come from a few fixed formulas, so that something is always drawn and
rounding cannot move an edge. The computation shows in z.
"""

from collections.abc import Callable

from generated.builder import ShaderBuilder
from generated.expressions import expression, read, storable
from generated.glsl_types import FLOAT, INT, VEC2, VEC3, VEC4, holds
from generated.interfaces import Varying
from generated.resources import STORAGE_SLOTS
from generated.scope import Dice, Feature, Variable
from generated.statements import store
from generated.tree import Expression, Node, Shader, Statement, block, essential

MESH_EXTENSION = "#extension GL_EXT_mesh_shader : require"
PAYLOAD = "payload"


def vertex(dice: Dice, _: list[Varying], outputs: list[Varying]) -> Shader:
    shader = ShaderBuilder(dice, "vert", "layout(location = 0) in vec4 position;")
    if dice.sometimes(Feature.PRECISE, 0.5):
        shader.globals.append(Statement("invariant gl_Position;"))
    shader.see(Variable("gl_VertexIndex", INT), Variable("position", VEC4, steady=True))
    for location in range(1, dice.randint(2, 3)):
        name, type_ = dice.name("attribute"), dice.vector_type()
        text = f"layout(location = {location}) in {type_} {name};"
        shader.globals.append(Statement(text, declares=name))
        shader.see(Variable(name, type_, steady=True))

    w = dice.choice(["1.0", "(1.0 + abs(position.w) * 0.25)"])
    position = f"gl_Position = vec4(position.xy, 0.5 + 0.25 * $, {w});"
    _compute_and_write(shader, shader.outputs(outputs), position, dice.randint(3, 7))
    if dice.sometimes(Feature.STORAGE, 0.5):
        own_slot = f"gl_InstanceIndex == 0 && gl_VertexIndex < {STORAGE_SLOTS}"
        template = f"if ({own_slot}) {{\nvert_results.slots[gl_VertexIndex] = $;\n}}"
        shader.main.append(Statement(template, (shader.telling_value(VEC4),)))
    return shader.finish()


def tess_control(dice: Dice, inputs: list[Varying], outputs: list[Varying]) -> Shader:
    """Each invocation writes its own vertex. After a barrier, the first writes the patch."""
    own = "gl_InvocationID"
    shader = ShaderBuilder(dice, "tesc", "layout(vertices = 3) out;")
    shader.see(Variable(own, INT))
    shader.inputs(inputs, [own, own, "0", f"({own} + 1) % 3"])
    per_vertex = [varying for varying in outputs if not varying.rate]
    own_outputs = shader.outputs(per_vertex, own)
    patch_outputs = shader.outputs([varying for varying in outputs if varying.rate])

    shader.compute(dice.randint(1, 3))
    shader.main += shader.writes(own_outputs)
    shader.main.append(essential(f"gl_out[{own}].gl_Position = gl_in[{own}].gl_Position;"))
    if dice.chance(0.6):
        shader.main.append(essential("barrier();"))
        for varying in per_vertex:
            shader.see(*varying.variables(str(dice.randrange(3))))
    levels = [f"gl_TessLevelOuter[{edge}]" for edge in range(3)] + ["gl_TessLevelInner[0]"]
    patch = shader.writes(patch_outputs) + [
        essential(f"{level} = float(1 + ($ & 1));", expression(shader.scope, INT, 0))
        for level in levels
    ]
    shader.main.append(essential(f"if ({own} == 0) {{\n$\n}}", block(*patch)))
    return shader.finish()


def tess_evaluation(dice: Dice, inputs: list[Varying], outputs: list[Varying]) -> Shader:
    shader = ShaderBuilder(dice, "tese", "layout(triangles, equal_spacing, ccw) in;")
    shader.see(Variable("gl_TessCoord", VEC3))
    shader.inputs(inputs, ["0", "1", "2"])
    point = " + ".join(f"gl_TessCoord[{i}] * gl_in[{i}].gl_Position" for i in range(3))
    position = f"gl_Position = {point} + vec4(0.0, 0.0, 0.0625 * $, 0.0);"
    _compute_and_write(shader, shader.outputs(outputs), position, dice.randint(1, 4))
    return shader.finish()


def geometry(dice: Dice, inputs: list[Varying], outputs: list[Varying]) -> Shader:
    """An emit leaves the outputs undefined, so all are written again for each vertex."""
    layouts = "layout(triangles) in;", "layout(triangle_strip, max_vertices = 3) out;"
    shader = ShaderBuilder(dice, "geom", *layouts)
    shader.see(Variable("gl_PrimitiveIDIn", INT))
    shader.inputs(inputs, ["0", "1", "2"])
    variables = shader.outputs(outputs)
    shader.compute(dice.randint(1, 3))

    def emit(corner: str, writes: list[Statement]) -> list[Node]:
        position = f"gl_Position = gl_in[{corner}].gl_Position + vec4(0.0, 0.0, 0.0625 * $, 0.0);"
        code: list[Node] = [*writes, essential(position, shader.value(FLOAT))]
        if variables and dice.sometimes(Feature.READ_BACK, 0.7):
            code.append(store(shader.scope.adding(*variables), dice.choice(variables)))
        return [*code, essential("EmitVertex();")]

    if dice.chance(0.6):
        shader.see(Variable("corner", INT))
        for varying in inputs:
            if varying.is_read:
                shader.see(*varying.variables("corner"))
        body = block(*emit("corner", shader.writes(variables)))
        shader.main.append(essential("for (int corner = 0; corner < 3; corner++) {\n$\n}", body))
    else:
        repeated = shader.writes(variables)
        for corner in "012":
            shader.main += emit(corner, repeated if dice.chance(0.6) else shader.writes(variables))
    shader.main.append(Statement("EndPrimitive();"))
    return shader.finish()


def task(dice: Dice, _: list[Varying], outputs: list[Varying]) -> Shader:
    shader = ShaderBuilder(dice, "task", MESH_EXTENSION, "layout(local_size_x = 1) in;")
    members = _payload(shader, outputs)
    shader.compute(dice.randint(1, 3))
    shader.main += shader.writes(members)
    count = expression(shader.scope, INT, 0)
    shader.main.append(essential("EmitMeshTasksEXT(1 + ($ & 1), 1, 1);", count))
    return shader.finish()


def mesh(dice: Dice, inputs: list[Varying], outputs: list[Varying]) -> Shader:
    """Each of four invocations writes one corner of a quad, and two of them a triangle."""
    own = "gl_LocalInvocationIndex"
    layouts = (
        "layout(local_size_x = 4) in;",
        "layout(triangles, max_vertices = 4, max_primitives = 2) out;",
    )
    shader = ShaderBuilder(dice, "mesh", MESH_EXTENSION, *layouts)
    shader.depend_on(Variable(f"int({own})", INT))
    if inputs:
        members = _payload(shader, inputs)
        shader.depend_on(*(m for m, v in zip(members, inputs, strict=True) if v.is_read))
    per_vertex = shader.outputs([varying for varying in outputs if not varying.rate], own)
    per_primitive = shader.outputs([varying for varying in outputs if varying.rate], own)

    shader.main.append(essential("SetMeshOutputsEXT(4, 2);"))
    shader.compute(dice.randint(2, 5))
    corner = f"vec2({own} & 1u, {own} >> 1) * 1.25 - 0.875 + 0.375 * float(gl_WorkGroupID.x & 1u)"
    position = f"gl_MeshVerticesEXT[{own}].gl_Position = vec4({corner}, 0.5 + 0.25 * $, 1.0);"
    shader.main += [essential(position, shader.value(FLOAT)), *shader.writes(per_vertex)]
    indices = essential(f"gl_PrimitiveTriangleIndicesEXT[{own}] = uvec3(0, 1, 2) + {own};")
    triangle = block(indices, *shader.writes(per_primitive))
    shader.main.append(essential(f"if ({own} < 2u) {{\n$\n}}", triangle))
    return shader.finish()


def fragment(dice: Dice, inputs: list[Varying], _: list[Varying]) -> Shader:
    header = [MESH_EXTENSION] if any(varying.rate for varying in inputs) else []
    shader = ShaderBuilder(dice, "frag", *header)
    shader.see(Variable("int(gl_FragCoord.x)", INT), Variable("int(gl_FragCoord.y)", INT))
    shader.inputs(inputs, None)
    colors = [Variable(dice.name("color"), VEC4) for _ in range(dice.choice([1, 1, 2]))]
    for location, color in enumerate(colors):
        text = f"layout(location = {location}) out vec4 {color.path};"
        shader.globals.append(Statement(text, declares=color.path))
    if Feature.DERIVATIVES in dice.features:
        _derivative(shader)

    may_return = dice.sometimes(Feature.EARLY_RETURNS, 0.4)
    early = may_return or dice.sometimes(Feature.READ_BACK, 0.6)
    if early:
        shader.write_early(colors)
    shader.compute(dice.randint(3, 7), may_return)
    for color in colors:
        template = f"{color.path} {'+=' if early else '='} $;"
        shader.main.append(Statement(template, (shader.telling_value(VEC4),), essential=not early))
    return shader.finish()


def _compute_and_write(
    shader: ShaderBuilder, outputs: list[Variable], position: str, budget: int
) -> None:
    """The body of a stage that writes one vertex. It returns early only with all of it written."""
    dice = shader.dice
    may_return = dice.sometimes(Feature.EARLY_RETURNS, 0.3)
    early = [output for output in outputs if may_return or dice.sometimes(Feature.READ_BACK, 0.6)]
    if may_return:
        shader.main.append(essential(position, storable(shader.scope, FLOAT, 0)))
    shader.write_early(early)
    shader.compute(budget, may_return)
    shader.main += shader.writes([o for o in outputs if o not in early or dice.chance(0.4)])
    # What feeds a position is exempt from many rewrites, so most positions need little.
    telling = shader.scope.stage == "vert" and dice.chance(0.3)
    depth = shader.telling_value(FLOAT) if telling else storable(shader.scope, FLOAT, 0)
    shader.main.append(essential(position, depth))


def _payload(shader: ShaderBuilder, varyings: list[Varying]) -> list[Variable]:
    """Declares a task payload with a member for each varying, and returns the members."""
    members = [(f"member{number}", v.variables(None)[0].type) for number, v in enumerate(varyings)]
    body = "".join(f"{type_} {name};\n" for name, type_ in members)
    text = f"struct Payload {{\n{body}}};\ntaskPayloadSharedEXT Payload {PAYLOAD};"
    shader.share(Statement(text, declares=PAYLOAD))
    return [Variable(f"{PAYLOAD}.{name}", type_) for name, type_ in members]


def _derivative(shader: ShaderBuilder) -> None:
    """Comes early in `main`, where the whole quad runs together and none has been discarded."""
    dice, scope = shader.dice, shader.scope
    if dice.sometimes(Feature.TEXTURES, 0.5):
        value = Expression(VEC2, "texture(picture, gl_FragCoord.xy * 0.03125).xy")
    else:
        floats = [variable for variable in scope.variables if holds(variable.type, "float")]
        operand = read(scope, dice.choice(floats[-3:]), VEC2)
        template = f"clamp({dice.choice(['dFdx', 'dFdy', 'fwidth'])}($), -1.0, 1.0)"
        value = Expression(VEC2, template, (operand,))
    name = dice.name("slope")
    shader.globals.append(Statement(f"vec2 {name};", declares=name))
    shader.main.append(essential(f"{name} = $;", value))
    shader.depend_on(Variable(name, VEC2))


BUILDERS: dict[str, Callable[[Dice, list[Varying], list[Varying]], Shader]] = {
    "vert": vertex,
    "tesc": tess_control,
    "tese": tess_evaluation,
    "geom": geometry,
    "task": task,
    "mesh": mesh,
    "frag": fragment,
}
