"""--why: the chain from an output to what observes it, or to where it ends."""

import re

import harness
from cli import fixtures
from cli.fixtures import STAGES, contents

VERTEX = """
layout(location = 0) in vec4 position;
layout(location = 0) out vec4 data;
void main() { gl_Position = position; data = position * 2; }
"""
READS_DATA = """
layout(location = 0) in vec4 data;
layout(location = 0) out vec4 color;
"""
TESS_CONTROL = """
layout(vertices = 3) out;
layout(location = 0) in vec4 data[];
layout(location = 1) out vec2 corner[];
void main() {
    corner[gl_InvocationID] = data[gl_InvocationID].wz;
    gl_TessLevelOuter[1] = data[0].x;
}
"""
TESS_EVALUATION = """
layout(triangles) in;
layout(location = 1) in vec2 corner[];
layout(location = 2) out vec2 blended;
void main() { blended = corner[0] * gl_TessCoord.x; }
"""
GEOMETRY = """
layout(triangles) in;
layout(points, max_vertices = 1) out;
layout(location = 2) in vec2 blended[];
layout(location = 3) out float shade;
layout(location = 4) out float spare;
void main() { shade = blended[0].x; spare = blended[1].y; EmitVertex(); }
"""
SHADED = """
layout(location = 3) in float shade;
layout(location = 1) out vec4 color;
void main() { color = vec4(0, shade, 0, 1); }
"""
LEAF = """#version 460
layout(location = 0) in vec4 data;
layout(location = 0) out vec4 color;
void main() {
    float alpha = data.y;
    float faded = alpha * 0.3;
    if (faded < 0.5)
        discard;
    color = vec4(0, 0, data.x, 1);
}
"""


def fragment(body, declarations=""):
    return f"{READS_DATA}{declarations}\nvoid main() {{ {body} }}"


class Why(fixtures.TestCase):
    def build(self, *flags, **sources):
        sources = {"vert": VERTEX} | sources
        return [
            harness.glsl(stage, source, self.folder / f"{stage}.spv", *flags).name
            for stage, source in sources.items()
        ]

    def ask(self, question, stages, *options, **manifest):
        """The steps of each chain, by its heading less "STAGE output"."""
        self.write("sky.json", {"stages": stages, **manifest})
        name, *lines = self.spvlto("sky.json", "-q", "--why", question, *options).stdout.split("\n")
        self.assertEqual(name, "sky")
        chains = {}
        for line in filter(None, lines):
            if not line.startswith("    "):
                steps = chains.setdefault(line.split(" output ", 1)[1], [])
            else:
                steps.append(line.strip())
        return chains

    def steps_of_x(self, body, declarations=""):
        """What follows the read, where the fragment stage uses only data.x."""
        chains = self.ask("vertex:data", self.build(frag=fragment(body, declarations)))
        read, *steps = chains["data.x (location 0) is live"]
        self.assertEqual(read, "fragment reads data.x (location 0)")
        return steps

    def test_each_component_takes_its_own_way_through_five_stages(self):
        stages = self.build(tesc=TESS_CONTROL, tese=TESS_EVALUATION, geom=GEOMETRY, frag=SHADED)
        self.assertEqual(
            self.ask("vertex:data", stages),
            {
                "data.x (location 0) is live": [
                    "tess_control reads data.x (location 0)",
                    "tess_control writes TessLevelOuter[1]",
                    "it goes to the tessellator",
                ],
                "data.y (location 0) is dead": [
                    "tess_control declares data.y (location 0), but nothing depends on it"
                ],
                "data.z (location 0) is dead": [
                    "tess_control reads data.z (location 0)",
                    "tess_control writes corner.y (location 1)",
                    "tess_evaluation reads corner.y (location 1)",
                    "tess_evaluation writes blended.y (location 2)",
                    "geometry reads blended.y (location 2)",
                    "geometry writes spare (location 4)",
                    "fragment has no matching input",
                ],
                "data.w (location 0) is live": [
                    "tess_control reads data.w (location 0)",
                    "tess_control writes corner.x (location 1)",
                    "tess_evaluation reads corner.x (location 1)",
                    "tess_evaluation writes blended.x (location 2)",
                    "geometry reads blended.x (location 2)",
                    "geometry writes shade (location 3)",
                    "fragment reads shade (location 3)",
                    "fragment writes color.y (location 1)",
                    "it goes to colour attachment 1",
                ],
            },
        )

    def test_a_discard_and_a_colour_are_told_apart(self):
        self.assertEqual(
            self.ask("vert:0", self.build(frag=LEAF)),
            {
                "data.x (location 0) is live": [
                    "fragment reads data.x (location 0)",
                    "fragment writes color.z (location 0)",
                    "it goes to colour attachment 0",
                ],
                "data.y (location 0) is live": [
                    "fragment reads data.y (location 0)",
                    "fragment branches on it",
                    "fragment discards",
                ],
                "data.zw (location 0) is dead": [
                    "fragment declares data.zw (location 0), but nothing depends on it"
                ],
            },
        )

    def test_components_that_share_a_chain_keep_their_order(self):
        chains = self.ask("vertex:data", self.build(frag=fragment("color = data.wzyx;")))
        self.assertIn(
            "fragment writes color.wzyx (location 0)", chains["data.xyzw (location 0) is live"]
        )

    def test_the_shortest_chain_is_chosen(self):
        far, near = "sin(cos(exp(data.x)))", "data.x"
        for red, green, letter in ((far, near, "y"), (near, far, "x")):
            steps = self.steps_of_x(f"color = vec4({red}, {green}, 0, 1);")
            self.assertEqual(steps[0], f"fragment writes color.{letter} (location 0)")

    def test_length_counts_across_stages(self):
        geometry = """
        layout(points) in;
        layout(points, max_vertices = 1) out;
        layout(location = 0) in vec4 data[];
        layout(location = 0) out float soon;
        layout(location = 1) out float late;
        void main() { soon = data[0].x; late = sin(data[0].x); EmitVertex(); }
        """
        consumer = """
        layout(location = 0) in float soon;
        layout(location = 1) in float late;
        layout(location = 0) out vec2 color;
        void main() { color = vec2(sin(cos(exp(tan(soon)))), late); }
        """
        chains = self.ask("vertex:data", self.build(geom=geometry, frag=consumer))
        self.assertIn("geometry writes late (location 1)", chains["data.x (location 0) is live"])

    def test_a_buffer_write(self):
        buffer = "layout(set = 1, binding = 2) buffer Hits { uint at[]; } hits;"
        write = "fragment writes to buffer hits (set 1, binding 2)"
        index = "fragment indexes hits (set 1, binding 2) with it"
        for body, steps in (
            ("hits.at[0] = uint(data.x);", [write]),
            ("atomicAdd(hits.at[int(data.x)], 1);", [index, write]),
            ("if (data.x > 0) hits.at[0] = 1;", ["fragment branches on it", write]),
        ):
            with self.subTest(body):
                self.assertEqual(self.steps_of_x(body, buffer), steps)

    def test_an_image_write(self):
        steps = self.steps_of_x(
            "imageStore(marks, ivec2(0), data.xxxx);",
            "layout(binding = 3, rgba8) uniform image2D marks;",
        )
        self.assertEqual(steps, ["fragment writes to image marks (set 0, binding 3)"])

    def test_a_texture_lookup_that_reaches_depth(self):
        steps = self.steps_of_x(
            "gl_FragDepth = texture(heights, data.xx).r;",
            "layout(binding = 1) uniform sampler2D heights;",
        )
        self.assertEqual(
            steps,
            [
                "fragment samples heights (set 0, binding 1) with it",
                "fragment writes FragDepth",
                "it goes to the depth test",
            ],
        )

    def test_a_ray_query(self):
        source = "#extension GL_EXT_ray_query : require\n" + fragment(
            "rayQueryEXT query; rayQueryInitializeEXT(query, scene, 0, 1, data.xxx, 0, vec3(1), 9);"
            "color = vec4(rayQueryProceedEXT(query));",
            "layout(binding = 0) uniform accelerationStructureEXT scene;",
        )
        chains = self.ask("vertex:data", self.build("--target-env", "vulkan1.2", frag=source))
        self.assertEqual(chains["data.x (location 0) is live"][-1], "fragment makes a ray query")

    def test_a_loop_is_blamed_only_if_nothing_else_needs_the_value(self):
        loop = "float t = gl_FragCoord.x; while (t < data.x) t = t * step;"
        buffer = "layout(binding = 0) coherent buffer B { float step; };"
        self.assertEqual(
            self.steps_of_x(loop, buffer)[-1], "fragment runs a loop that may never end"
        )
        self.assertEqual(
            self.steps_of_x(loop + "color = vec4(sin(t));", buffer)[-1],
            "it goes to colour attachment 0",
        )

    def test_transform_feedback(self):
        captured = VERTEX.replace("0) out", "0, xfb_buffer = 0, xfb_offset = 0) out")
        self.assertEqual(
            self.ask("vertex:data", self.build(vert=captured)),
            {"data.xyzw (location 0) is live": ["it is captured by transform feedback"]},
        )

    def test_keep(self):
        self.assertEqual(
            self.ask("vertex:fog", [{"module": STAGES[0], "keep": [3]}, STAGES[1]]),
            {"fog (location 3) is live": ['it is listed in the manifest\'s "keep"']},
        )

    def test_builtins(self):
        stages = self.build(vert=VERTEX.replace("}", "gl_PointSize = 2; }"))
        rasterized = ["it goes to the rasterizer"]
        self.assertEqual(self.ask("vertex:Position", stages), {"Position.xyzw is live": rasterized})
        self.assertEqual(self.ask("vertex:gl_PointSize", stages), {"PointSize is live": rasterized})
        state = {"topology": "triangles", "polygon_mode": "fill"}
        self.assertEqual(
            self.ask("vertex:PointSize", stages, state=state),
            {"PointSize is dead": ['it is ignored, since "state" rules out points']},
        )
        self.assertEqual(
            self.ask("vertex:PointSize", STAGES), {"PointSize is dead": ["it is never written"]}
        )

    def test_a_dead_output(self):
        for stages, end in (
            (STAGES, "fragment has no matching input"),
            (STAGES[:1], "it has no later stage to go to"),
        ):
            self.assertEqual(self.ask("vertex:fog", stages), {"fog (location 3) is dead": [end]})

    def test_state_masks_an_output(self):
        self.assertEqual(
            self.ask("vertex:uv", STAGES, state={"rasterizer_discard": True}),
            {"uv.xy (location 0) is dead": ['it is dropped by "rasterizer_discard" in "state"']},
        )
        state = {"color_write_masks": ["r"], "blend": [False], "alpha_to_coverage": False}
        chains = self.ask("vertex:uv", STAGES, state=state)
        self.assertEqual(chains["uv.x (location 0) is live"][-1], "it goes to colour attachment 0")
        self.assertEqual(
            chains["uv.y (location 0) is dead"][-1],
            'it is masked by "color_write_masks" in "state"',
        )

    def test_constants_and_duplicates_agree_with_the_summary(self):
        vertex = VERTEX.replace("position * 2", "vec4(position.xx, 0.5, 0)")
        stages = self.build(vert=vertex, frag=fragment("color = data;"))
        chains = self.ask("vertex:data", stages)
        self.assertEqual(
            chains["data.y (location 0) is dead"],
            ["it is a duplicate of data.x (location 0), which is read instead"],
        )
        self.assertEqual(
            chains["data.zw (location 0) is dead"],
            ["it is the constant (0.5, 0), which the next stage now has"],
        )
        self.assertIn(
            "zw constant (0.5, 0); y duplicate of data.x (location 0)",
            self.spvlto("sky.json", "--why", "vertex:data").stdout,
        )

    def test_a_use_that_a_constant_varying_switches_off(self):
        vertex = VERTEX.replace("position * 2", "vec4(position.xyz, 0)")
        stages = self.build(vert=vertex, frag=fragment("if (data.w > 0) color = data.xxxx;"))
        self.assertEqual(
            self.ask("vertex:data", stages)["data.x (location 0) is dead"],
            ["fragment uses data.x (location 0) only in code that is optimized away"],
        )

    def test_a_specialization_constant_is_named_with_the_value_to_bake(self):
        source = fragment(
            "color = data.zzzz; if (FOG) color.x += data.x + data.z;"
            "if (MODE != 7) color += data.y; if (FOG || MODE == 2) color.y += data.w;",
            "layout(constant_id = 4) const bool FOG = true;"
            "layout(constant_id = 5) const int MODE = 0;",
        )
        vertex, consumer = self.build(frag=source)
        chains = self.ask("vertex:data", [vertex, consumer])
        cure = 'It goes if "specialize" bakes fragment constant '
        self.assertEqual(chains["data.x (location 0) is live"][-1], cure + "FOG (id 4) as false.")
        self.assertEqual(chains["data.y (location 0) is live"][-1], cure + "MODE (id 5) as 7.")
        self.assertEqual(sum("specialize" in step for way in chains.values() for step in way), 2)

        chains = self.ask("vertex:data", [vertex, {"module": consumer, "specialize": {"FOG": 0}}])
        self.assertIn("data.x (location 0) is dead", chains)
        self.assertEqual(
            chains["data.w (location 0) is live"][-1], cure + "MODE (id 5) as 0, 1, 7 or 8."
        )

    def test_source_lines(self):
        for flag in ("-g", "-gV"):
            with self.subTest(flag):
                chains = self.ask("vertex:data", self.build(flag, frag=LEAF), "--strip-debug")
                steps = chains["data.y (location 0) is live"]
                self.assertEqual(
                    [re.sub(r" at \S+:", " @", step) for step in steps],
                    [
                        "fragment reads data.y (location 0) @5",
                        "fragment computes with it @6",
                        "fragment branches on it @7",
                        "fragment discards @8",
                    ],
                )

    def test_a_module_that_is_copied_unchanged_keeps_its_interfaces(self):
        unknown_instruction = (1 << 16 | 0xEFFE).to_bytes(4, "little")
        self.fragment.write_bytes(self.fragment.read_bytes() + unknown_instruction)
        left_alone = ["it stays, since the whole interface is left alone"]
        self.assertEqual(self.ask("vertex:fog", STAGES), {"fog (location 3) is live": left_alone})
        self.assertEqual(self.ask("fragment:color", STAGES), {"color is live": left_alone})

    def test_modules_without_names(self):
        stages = self.build("-g0", frag=LEAF)
        self.assertEqual(
            self.ask("vertex:0", stages)["location 0.x is live"],
            [
                "fragment reads location 0.x",
                "fragment writes location 0.z",
                "it goes to colour attachment 0",
            ],
        )

    def test_without_a_name_the_letters_are_those_of_the_location(self):
        vertex = VERTEX.replace("0) out vec4", "0, component = 2) out vec2").replace("* 2", ".xy")
        self.assertIn("location 0.zw is dead", self.ask("vertex:0", self.build("-g0", vert=vertex)))

    def test_names_stay_text(self):
        self.vertex.write_bytes(self.vertex.read_bytes().replace(b"fog\0", b"\x1b[\xff\0"))
        self.assertIn(r"\x1b[\xff (location 3) is dead", self.ask("vertex:3", STAGES))
        errors = self.spvlto(*STAGES, "--why", "vertex:mist", status=1).stderr
        self.assertIn(r"\x1b[\xff (location 3)", errors)

    def test_a_batch_skips_pipelines_without_the_output(self):
        other = self.build(frag=LEAF)
        pipelines = {"a": STAGES, "b": other, "c": STAGES}
        for name, stages in pipelines.items():
            self.write(f"{name}.json", {"stages": stages})
        manifests = [f"{name}.json" for name in pipelines]
        chain = "  vertex output fog (location 3) is dead\n    fragment has no matching input\n"
        printed = self.spvlto(*manifests, "-q", "--why", "vertex:fog").stdout
        self.assertEqual(printed, f"a\n{chain}\nc\n{chain}")

        errors = self.spvlto(*manifests, "--why", "vertex:mist", status=1).stderr
        self.assertIn('no vertex stage has the output "mist"', errors)
        for output in ("Position", "uv (location 0)", "fog (location 3)", "data (location 0)"):
            self.assertEqual(errors.count(output), 1, errors)
        errors = self.spvlto(*manifests, "--why", "geom:0", status=1).stderr
        self.assertIn("no pipeline has a geometry stage", errors)

    def test_a_shared_module_is_kept_for_another_pipeline(self):
        vertex, reader = self.build(frag=LEAF)
        blind = harness.glsl("frag", fragment("color = vec4(1);"), self.folder / "blind.spv")
        self.write("other.json", {"stages": [vertex, reader]})
        self.write("sky.json", {"stages": [vertex, blind.name]})
        arguments = ("sky.json", "other.json", "-q", "--max-variants", "1", "--why", "vertex:data")
        self.assertIn(
            "sky\n  vertex output data.xy (location 0) is live\n"
            "    it is needed by another pipeline that shares the module\n",
            self.spvlto(*arguments).stdout,
        )

    def test_it_changes_no_file(self):
        before = contents(self.folder)
        self.spvlto(*STAGES, "--why", "vertex:uv")
        self.assertEqual(contents(self.folder), before)
        self.spvlto(*STAGES, "-o", "plain")
        self.spvlto(*STAGES, "-o", "out", "--why", "vertex:uv")
        harness.validate_pipeline(self.out / "sky")
        self.assertEqual(contents(self.out), contents(self.folder / "plain"))

    def test_bad_questions(self):
        for question in ("fog", "vertex", "vertex:", "picture:fog", ":fog"):
            with self.subTest(question):
                errors = self.spvlto(*STAGES, "--why", question, status=2).stderr
                self.assertIn("--why takes STAGE:OUTPUT", errors)
        errors = self.spvlto(*STAGES, "--why", "vert:0", "--why", "vert:3", status=2).stderr
        self.assertIn("--why is given twice", errors)
