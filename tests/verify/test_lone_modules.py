"""Modules without a manifest, and the partners that the verifier makes for them."""

import shutil

import harness
from verify.support import VERTEX, WRONG_FRAGMENT, VerifyTest

OUTER_LEVELS = "gl_TessLevelOuter = float[](2, 2, 2, 2);"
LEVELS = OUTER_LEVELS + "gl_TessLevelInner = float[](2, 2);"
MESH_TRIANGLE = """
    uint i = gl_LocalInvocationIndex;
    SetMeshOutputsEXT(3, 1);
    gl_PrimitiveTriangleIndicesEXT[0] = uvec3(0, 1, 2);
    gl_MeshVerticesEXT[i].gl_Position = vec4(i & 1, i >> 1, 0, 1);
"""
PAYLOAD = "struct P { float f[2]; uint u; }; taskPayloadSharedEXT P p;"
# With narrower vectors, lavapipe cannot build an acceleration structure.
WIDE_VECTORS = {"LP_NATIVE_VECTOR_WIDTH": "256"}
RAYS = """#extension GL_EXT_ray_tracing : require
    layout(binding = 0) uniform accelerationStructureEXT scene;
    layout(binding = 1) buffer B { float b[]; };
    #define TRACE() traceRayEXT(scene, 0, 255, 0, 0, 0, vec3(0), 0.01, vec3(1, 2, 3), 99, 1)
"""
INCOMING = RAYS + "layout(location = 0) rayPayloadInEXT vec4 p;"
OUTGOING = "layout(location = 1) rayPayloadEXT float q;"

# X(value) marks what a test changes.
STAGES = {
    "vertex float": ("vert", "OUT(3) vec2 v; void main() { gl_Position = a; v = X(a.xy); }"),
    "vertex integer": ("vert", "OUT(0) int v; void main() { gl_Position = a; v = X(3); }"),
    "vertex with many outputs": (
        "vert",
        "OUT(0) mat4 v[3]; void main() { gl_Position = a;"
        "v[0] = v[1] = v[2] = mat4(a.x); v[0][1] = X(a); }",
    ),
    "fragment float": ("frag", "IN(2) vec3 v[2]; void main() { color = X(v[1].zzzz); }"),
    "fragment integer": ("frag", "IN(1) flat ivec2 v; void main() { color = vec4(X(v.x + v.y)); }"),
    "fragment per primitive": (
        "frag",
        "#extension GL_EXT_mesh_shader : require\n"
        "IN(0) perprimitiveEXT vec4 v; void main() { color = X(v); }",
    ),
    "control vertex": (
        "tesc",
        f"IN(0) vec4 v[]; OUT(0) vec4 w[]; void main() {{ {LEVELS}"
        "w[gl_InvocationID] = gl_InvocationID == 2 ? X(v[1]) : v[0]; }",
    ),
    "control patch": (
        "tesc",
        f"OUT(0) patch vec4 w; void main() {{ {LEVELS} w = X(gl_in[1].gl_Position); }}",
    ),
    "control level": ("tesc", f"void main() {{ {LEVELS} gl_TessLevelInner[1] = X(2.0); }}"),
    "evaluation": (
        "tese",
        "IN(0) vec4 v[]; IN(1) patch vec4 p; OUT(0) vec4 w;"
        "void main() { gl_Position = vec4(gl_TessCoord, 1); w = X(v[2] * p); }",
    ),
    "geometry": (
        "geom",
        "IN(0) vec4 v[]; OUT(0) vec4 w; void main() {"
        "gl_Position = gl_in[0].gl_Position; gl_PointSize = 3; w = X(v[0]); EmitVertex(); }",
    ),
    "mesh": (
        "mesh",
        f"{PAYLOAD} OUT(0) float w[]; void main() {{ {MESH_TRIANGLE} w[i] = X(p.f[1]); }}",
    ),
    "task": (
        "task",
        f"{PAYLOAD} void main() {{ p.f[1] = X(0.5); p.u = 3; EmitMeshTasksEXT(1, 1, 1); }}",
    ),
    "compute": ("comp", "layout(binding = 0) buffer B { uint b; }; void main() { b = X(9); }"),
}
RAY_STAGES = {
    "ray sent": ("rgen", f"{RAYS} {OUTGOING} void main() {{ q = X(0.5); TRACE(); }}"),
    "ray answered": (
        "rgen",
        f"{RAYS} {OUTGOING} void main() {{ q = 0; TRACE(); b[gl_LaunchIDEXT.x] = X(q); }}",
    ),
    "miss": (
        "rmiss",
        f"{INCOMING} layout(shaderRecordEXT) buffer R {{ vec4 r; }}; void main() {{ p = X(r); }}",
    ),
    "closest hit": ("rchit", f"{INCOMING} {OUTGOING} void main() {{ q = 0; TRACE(); p *= X(q); }}"),
    "any hit": (
        "rahit",
        f"{INCOMING} void main() {{ if (gl_PrimitiveID < X(2)) ignoreIntersectionEXT; }}",
    ),
    "intersection": (
        "rint",
        f"{RAYS} hitAttributeEXT vec2 h;"
        "void main() { h = X(gl_ObjectRayOriginEXT.xy); reportIntersectionEXT(1.0, 0); }",
    ),
    "callable": (
        "rcall",
        f"{RAYS} layout(location = 0) callableDataInEXT vec4 d; void main() {{ d = X(d); }}",
    ),
    "ray query": (
        "comp",
        RAYS.replace("ray_tracing", "ray_query")
        + """void main() {
            rayQueryEXT query;
            rayQueryInitializeEXT(query, scene, 0, 255, vec3(0), 0.01, vec3(1, 2, 3), 99);
            if (rayQueryProceedEXT(query))
                b[0] = X(rayQueryGetIntersectionTEXT(query, false)); }""",
    ),
}
WRONG = "#define X(value) ((value) * CHANGE(2, 3))\n"
RIGHT = "#define X(value) CHANGE((value) * 2, twice(value))\n" + "".join(
    f"{each} twice({each} v) {{ return v + v; }}\n" for each in ("int", "float", "vec2", "vec4")
)


class LoneModuleTest(VerifyTest):
    maxDiff = None

    def words(self, *args, status, against, **options):
        result = self.verify(*args, "--rounds", 4, status=status, against=against, **options)
        self.assertEqual(result.stderr, "")
        return {name: each.word for name, each in harness.verdicts(result.stdout).items()}

    def check_each_stage(self, stages, macro, word, **options):
        for name, (stage, source) in stages.items():
            for version in ("original", "changed"):
                module = self.compile(version, "all", stage, macro + source)
                module.rename(module.with_stem(name.replace(" ", "_")))
        given = self.words(
            "original/all", status=int(word != "same"), against="changed/all", **options
        )
        self.assertEqual(given, {name.replace(" ", "_") + ".spv": word for name in stages})

    def test_a_right_replacement_of_each_stage_is_the_same(self):
        self.check_each_stage(STAGES, RIGHT, "same")

    def test_a_wrong_replacement_of_each_stage_differs(self):
        self.check_each_stage(STAGES, WRONG, "differs")

    def test_a_right_replacement_of_each_ray_stage_is_the_same(self):
        self.check_each_stage(RAY_STAGES, RIGHT, "same", environment=WIDE_VECTORS)

    def test_a_wrong_replacement_of_each_ray_stage_differs(self):
        self.check_each_stage(RAY_STAGES, WRONG, "differs", environment=WIDE_VECTORS)

    def test_a_module_is_checked_against_a_file_or_a_folder(self):
        self.build(frag=WRONG_FRAGMENT)
        for against in ("changed/sky/frag.spv", "changed/sky"):
            given = self.words("original/sky/frag.spv", status=1, against=against)
            self.assertEqual(given, {"frag.spv": "differs"})

    def test_a_missing_replacement_or_output_is_invalid(self):
        self.build(vert=VERTEX, frag=WRONG_FRAGMENT)
        self.module("changed", "sky", "frag").unlink()
        self.compile("changed", "sky", "vert", "void main() { gl_Position = a; }")
        given = self.words("original/sky", status=1, against="changed/sky")
        self.assertEqual(given, {"frag.spv": "invalid", "vert.spv": "invalid"})

    def test_each_entry_point_is_checked(self):
        self.build(vert=VERTEX, frag=WRONG_FRAGMENT)
        for version in ("original", "changed"):
            parts = [self.module(version, "sky", stage) for stage in ("vert", "frag")]
            output = self.folder / f"{version}.spv"
            harness.tool("spirv-link", "--target-env", "vulkan1.3", *parts, "-o", output)
        self.assertEqual(
            self.words("original.spv", status=1, against="changed.spv"),
            {"original.spv@vertex.main": "same", "original.spv@fragment.main": "differs"},
        )

    def test_bad_input_names_its_cause(self):
        self.build(vert=VERTEX)
        module = self.module("original", "sky", "vert")
        (self.folder / "cut.spv").write_bytes(module.read_bytes()[:24])
        (self.folder / "empty").mkdir()
        shutil.copy(module, self.folder / "vert.spv")
        for arguments, against, cause in (
            (["cut.spv"], module, "cut.spv: the module is truncated"),
            (["empty"], "changed", "this folder has no .spv file"),
            (["original/sky"], module, "--against takes the folder"),
            ([module], "absent.spv", "--against takes the module"),
            ([module, "vert.spv"], "changed/sky", 'two modules are named "vert.spv"'),
        ):
            with self.subTest(cause):
                self.assertIn(cause, self.verify(*arguments, status=1, against=against).stderr)


class TessellationLevelTest(VerifyTest):
    def check(self, word, levels):
        manifest = self.build(
            vert="void main() { gl_Position = a; }",
            tesc=f"void main() {{ {levels} }}",
            tese="void main() { gl_Position = vec4(gl_TessCoord * gl_TessCoord, 1); }",
            frag="void main() { color = gl_FragCoord; }",
        )
        self.assert_verdict(manifest, word, "", "--rounds", 3)

    def test_unwritten_levels_raise_no_alarm(self):
        self.check("blank", f"CHANGE(, {LEVELS})")
        self.check("same", f"{OUTER_LEVELS} CHANGE(, gl_TessLevelInner[0] = 5;)")

    def test_a_lost_level_differs(self):
        self.check("differs", f"{OUTER_LEVELS} CHANGE(gl_TessLevelInner[0] = 5;, )")
