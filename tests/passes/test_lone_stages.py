"""What must stay in a compute or ray-tracing stage, whose partners are unknown."""

import re

import harness
from link.support import count

RAYS = """
    #extension GL_EXT_ray_tracing : require
    #extension GL_KHR_shader_subgroup_basic : require
    layout(binding = 0) uniform accelerationStructureEXT scene;
    layout(binding = 1) buffer Results { vec4 results[]; };
    #define TRACE traceRayEXT(scene, 0, 255, 0, 0, 0, vec3(0), 0, vec3(0, 0, 1), 9, 0)
"""
COMPUTE = """
    layout(local_size_x = 8) in;
    layout(binding = 0) buffer Results { uint results[]; };
    shared uint cells[8];
    #define ID gl_LocalInvocationIndex
"""


class LoneStage(harness.TestCase):
    def optimize(self, stage, source, edit=None):
        """Returns the text of the optimized module."""
        self.before, self.after = self.folder / "in.spv", self.folder / "out.spv"
        harness.glsl(stage, source, self.before, "--target-env", "vulkan1.2")
        if edit:
            harness.assemble(edit(harness.disassemble(self.before)), self.before)
        harness.tool(harness.SPVLTO_OPT, "-O", self.before, "-o", self.after)
        harness.validate(self.after)
        return harness.disassemble(self.after)


class Compute(LoneStage):
    def check(self, source):
        text = self.optimize("comp", COMPUTE + source)
        result = harness.run_verifier(self.before, "--against", self.after)
        self.assertRegex(result.stdout, r"(?m)^same ", result.stdout + result.stderr)
        return text

    def test_shared_memory_is_loaded_again_after_a_barrier(self):
        text = self.check("""void main() {
            cells[ID] = ID; barrier();
            uint first = cells[3]; barrier();
            if (ID == 3) cells[ID] = 40;
            barrier();
            results[ID] = first + cells[3];
        }""")
        self.assertEqual(count("OpControlBarrier", text), 3)

    def test_workgroup_size_stays_though_no_code_reads_it(self):
        text = self.check("layout(local_size_y_id = 7) in; void main() { results[ID] = ID + 1; }")
        self.assertRegex(text, "SpecId 7")
        self.assertRegex(text, "BuiltIn WorkgroupSize|LocalSizeId")


class RayTracing(LoneStage):
    def test_trace_reads_and_writes_the_payload(self):
        source = """layout(location = 0) rayPayloadEXT vec4 payload;
            void main() {
                payload = vec4(1); vec4 before = payload; TRACE;
                results[0] = before + payload; payload = vec4(2); TRACE;
            }"""
        text = self.optimize("rgen", RAYS + source)
        accesses = re.findall(r"(OpStore|OpTraceRayKHR|OpLoad).* %payload", text)
        self.assertRegex(" ".join(accesses), "OpStore .*OpTraceRayKHR OpLoad OpStore OpTraceRayKHR")

    def test_unused_interface_stays(self):
        source = """layout(location = 0) rayPayloadInEXT vec4 incoming;
            layout(location = 1) callableDataEXT vec2 datum;
            hitAttributeEXT vec2 weights;
            layout(shaderRecordEXT) buffer Record { vec4 tint; };
            void main() {}"""
        text = self.optimize("rchit", RAYS + source)
        for storage in ("IncomingRayPayload", "CallableData", "HitAttribute", "ShaderRecordBuffer"):
            self.assertRegex(text, rf"OpVariable \S+ {storage}")

    def test_store_before_a_terminator_in_a_callee_stays(self):
        source = """layout(location = 0) rayPayloadInEXT vec4 incoming;
            void reject() { incoming.x = 1; ignoreIntersectionEXT; }
            void main() { if (gl_HitTEXT < 1) reject(); incoming.x = 2; }"""
        text = self.optimize("rahit", RAYS + source)
        self.assertEqual((count("OpStore", text), count("OpIgnoreIntersectionKHR", text)), (2, 1))

    def check_loaded_twice(self, stage, source, builtin):
        def without_volatile(text):
            return re.sub(r"OpDecorate \S+ (Volatile|Coherent)", "", text)

        text = self.optimize(stage, RAYS + source, without_volatile)
        self.assertEqual(len(re.findall(rf"OpLoad \S+ %{builtin}\b", text)), 2)

    def test_reported_hit_changes_the_rays_end(self):
        source = """void main() {
            reportIntersectionEXT(gl_RayTmaxEXT * 0.5, 0);
            reportIntersectionEXT(gl_RayTmaxEXT * 0.5, 0);
        }"""
        self.check_loaded_twice("rint", source, "gl_RayTmaxEXT")

    def test_trace_may_change_the_subgroup(self):
        source = """layout(location = 0) rayPayloadEXT vec4 payload;
            void main() {
                results[gl_SubgroupInvocationID] = vec4(1); TRACE;
                results[gl_SubgroupInvocationID] = payload;
            }"""
        self.check_loaded_twice("rgen", source, "gl_SubgroupInvocationID")
