"""Stages and state values as people spell them, and what is suggested for a mistake."""

import json

from cli import fixtures
from cli.fixtures import STAGES

SPELLINGS = {
    "stage": {
        "vertex": ["vert", "VS", "Vertex", "VK_SHADER_STAGE_VERTEX_BIT", "vertex shader"],
        "tess_control": ["hull", "tesc", "VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT"],
        "tess_evaluation": ["domain", "TessEval", "tessellation-evaluation"],
        "geometry": ["geom", "gs"],
        "task": ["amplification", "VK_SHADER_STAGE_TASK_BIT_EXT"],
        "mesh": ["MS", "VK_SHADER_STAGE_MESH_BIT_EXT"],
        "fragment": ["frag", "ps", "Pixel", "VK_SHADER_STAGE_FRAGMENT_BIT"],
    },
    "topology": {
        "points": ["Points", "point-list", "VK_PRIMITIVE_TOPOLOGY_POINT_LIST"],
        "lines": ["LineStrip", "VK_PRIMITIVE_TOPOLOGY_LINE_LIST_WITH_ADJACENCY"],
        "triangles": ["triangle", "triangle_list", "VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP"],
        "patches": ["VK_PRIMITIVE_TOPOLOGY_PATCH_LIST"],
    },
    "polygon_mode": {
        "fill": ["FILL", "solid", "VK_POLYGON_MODE_FILL"],
        "line": ["wireframe", "VK_POLYGON_MODE_LINE"],
        "point": ["VK_POLYGON_MODE_POINT"],
    },
}


def with_stage(word):
    return {"stages": [{"module": STAGES[0], "stage": word}]}


class Spellings(fixtures.TestCase):
    def test_each_stage_is_the_one_meant(self):
        files = ["vert", "tesc", "tese", "geom", "task", "mesh", "frag"]
        for file, words in zip(files, SPELLINGS["stage"].values(), strict=True):
            for word in words:
                listed = self.optimize(with_stage(word), "--list-outputs").stdout
                self.assertEqual(listed.split()[0], f"out/sky/{file}.spv", word)

    def test_state_is_written_in_one_spelling(self):
        for key in ("topology", "polygon_mode"):
            for canonical, words in SPELLINGS[key].items():
                for word in words:
                    self.optimize({"stages": STAGES, "state": {key: word}})
                    self.assertEqual(self.written_manifest()["state"], {key: canonical}, word)

    def test_stages_and_masks_are_written_in_one_spelling(self):
        state = {"color_write_masks": ["RGBA", "Ag"]}
        self.optimize({**with_stage("VS"), "state": state})
        written = self.written_manifest()
        self.assertEqual(written["stages"][0]["stage"], "vertex")
        self.assertEqual(written["state"], {"color_write_masks": ["rgba", "ga"]})

    def test_why_takes_them(self):
        answers = {self.spvlto(*STAGES, "--why", f"{word}:uv").stdout for word in ("vertex", "VS")}
        self.assertEqual(len(answers), 1)

    def test_a_suggestion_is_like_what_was_typed(self):
        for word, meant in {"frga": "fragment", "pixle": "fragment", "verts": "vertex"}.items():
            self.assert_refused(with_stage(word), f'"{word}"; did you mean "{meant}"?')
        self.assert_refused({"state": {"write_masks": []}}, 'did you mean "color_write_masks"?')

    def test_nothing_is_suggested_for_what_is_like_nothing(self):
        for manifest in (with_stage("ray_generation"), with_stage(""), {"stages": [{"path": "a"}]}):
            with self.subTest(json.dumps(manifest)):
                self.assert_refused(manifest, '" (known here: ')
