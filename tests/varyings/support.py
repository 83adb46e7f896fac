"""Optimizes a pipeline with packing on, and reads its interfaces and its report.

The macros and preludes are those of link/support.py.
"""

import json
import re

import harness
from link.support import count
from passes.support import PassTest

HALF = "#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require\n"


def vertex(declarations, body):
    """A vertex shader with the attributes `a` and `b`, whose position is `a`."""
    return f"IN(1) vec4 b; {declarations}\nvoid main() {{ gl_Position = a; {body} }}"


def pair(varyings, body, color, declarations=""):
    """A vertex and a fragment shader. `varyings` has IO(n) for both OUT(n) and IN(n)."""
    return {
        "vert": vertex(varyings.replace("IO(", "OUT("), body),
        "frag": f"""{varyings.replace("IO(", "IN(")} {declarations}
            void main() {{ color = {color}; }}""",
    }


def mesh(declarations, body):
    """A mesh shader of one triangle, in which invocation `i` has the values `x` and `y`."""
    return f"""{declarations}
        layout(push_constant) uniform Push {{ vec4 p, q; }};
        void main() {{
            uint i = gl_LocalInvocationIndex;
            vec4 x = p * float(i + 1), y = q + float(i);
            SetMeshOutputsEXT(3, 1);
            gl_MeshVerticesEXT[i].gl_Position = vec4(i == 1 ? 1.5 : -1, i == 2 ? 1.5 : -1, 0.5, 1);
            if (i == 0) gl_PrimitiveTriangleIndicesEXT[0] = uvec3(0, 1, 2);
            {body}
        }}"""


class VaryingTest(PassTest):
    def link(self, *options, state=None, extra=None, **stages):
        """Runs spvlto. `extra` maps stages to further keys of their manifest entries."""
        self.inputs = {
            stage: self.compile(stage, source) if isinstance(source, str) else source
            for stage, source in stages.items()
        }
        entries = [
            {"module": str(module), **(extra or {}).get(stage, {})}
            for stage, module in self.inputs.items()
        ]
        manifest = self.folder / "pipeline.json"
        manifest.write_text(json.dumps({"stages": entries, "state": state or {}}))
        report = self.folder / "report.json"
        return harness.run(manifest, "-o", self.folder / "out", "--report", report, *options)

    def build(self, *options, **pipeline):
        """Asserts valid output, free of DEAD work, that a second run leaves as it is."""
        self.assert_valid(self.link(*options, **pipeline))
        again = harness.run(
            self.folder / "out/pipeline/pipeline.json", "-o", self.folder / "again", *options
        )
        self.assertEqual(again.returncode, 0, again.stderr)
        for stage in self.inputs:
            second = self.folder / "again/pipeline" / f"{stage}.spv"
            if second.read_bytes() != self.output(stage).read_bytes():
                self.assertMultiLineEqual(self.text(stage), harness.disassemble(second))
                self.fail(f"a second run changed the bytes of {stage}")
            self.assertEqual(count("Sinh", self.text(stage)), 0, f"{stage} kept dead work")

    def storage_only(self, stage, source):
        """The assembly of a shader that may only load, store and convert 16-bit floats."""
        return self.assembly(stage, HALF + source).replace("OpCapability Float16", "")

    def interface(self, stage, storage="Output"):
        """The variables that have a Location, in order, each as (place, type, name).

        A place is "2", or "2.1" with a Component. A type is as spirv-dis names it.
        """
        text = self.text(stage)
        found = []
        for name, kind in re.findall(rf"%(\w+) = OpVariable %_ptr_{storage}_(\w+)", text):
            location = re.search(rf"OpDecorate %{name} Location (\d+)", text)
            component = re.search(rf"OpDecorate %{name} Component (\d+)", text)
            if location:
                place = location[1] + (f".{component[1]}" if component else "")
                found.append((place, kind, name))
        return sorted(found, key=lambda variable: float(variable[0]))

    def assert_outputs(self, stage, *expected):
        """Each output is given as "PLACE TYPE"."""
        actual = tuple(f"{place} {kind}" for place, kind, _ in self.interface(stage))
        self.assertEqual(actual, expected)

    def check_outputs(self, stages, *expected, options=(), **pipeline):
        """Builds and draws a pipeline whose vertex stage must be left with those outputs."""
        self.build(*options, **stages, **pipeline)
        self.assert_outputs("vert", *expected)
        self.assert_same()

    def reported(self, key, index=0):
        report = json.loads((self.folder / "report.json").read_text())
        return report["pipelines"][0]["stages"][index][key]

    def eliminated(self, index=0):
        """The user outputs that a stage lost, as (name, location, components, reason)."""
        return sorted(
            (each["name"], each["location"], each["components"], each["reason"])
            for each in self.reported("eliminated", index)
            if "location" in each
        )
