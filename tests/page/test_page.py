"""The HTML report: the file, and what a reader sees of it in Chromium."""

import json

import harness
from cli import fixtures
from cli.fixtures import STAGES
from page.browser import Browser

VARIED_VERTEX = """
layout(location = 0) in vec4 position;
layout(location = 1) in vec4 colour;
layout(set = 1, binding = 2) uniform Weather { float density; } weather;
layout(push_constant) uniform Wind { float speed; } wind;
layout(location = 0) out vec3 normal;
layout(location = 1) out float height;
layout(location = 2) out float gloss;
layout(location = 3) out float up;
layout(location = 4) out vec2 haze;
layout(location = 5) out float held;
void main() {
    gl_Position = position;
    normal = position.xyz; height = position.w; gloss = 0.25; up = position.y;
    haze = colour.xy * weather.density; held = position.x * 3;
}
"""
VARIED_FRAGMENT = """
layout(location = 0) in vec3 normal;
layout(location = 1) in float height;
layout(location = 2) in float gloss;
layout(location = 3) in float up;
layout(location = 0) out vec4 color;
void main() { color = vec4(normal * height, gloss + up); }
"""
VARIED_STAGES = [{"module": "varied.vert.spv", "keep": ["held"]}, "varied.frag.spv"]
TASK = """
#extension GL_EXT_mesh_shader : require
struct Work { float size; float spare; };
taskPayloadSharedEXT Work work;
void main() { work.size = gl_WorkGroupID.x; work.spare = 2; EmitMeshTasksEXT(1, 1, 1); }
"""
MESH = """
#extension GL_EXT_mesh_shader : require
layout(triangles, max_vertices = 3, max_primitives = 1) out;
struct Work { float size; float spare; };
taskPayloadSharedEXT Work work;
void main() { SetMeshOutputsEXT(3, 1); gl_MeshVerticesEXT[0].gl_Position = vec4(work.size); }
"""
WIDE_VERTEX = """
#extension GL_ARB_gpu_shader_int64 : require
layout(location = 0) flat out uint64_t id;
void main() { gl_Position = vec4(1); id = 1; }
"""
DUAL_SOURCE_FRAGMENT = """
layout(location = 0, index = 0) out vec4 color;
layout(location = 0, index = 1) out vec4 weight;
void main() { color = vec4(1); weight = gl_FragCoord; }
"""
ODD_VERTEX = """
layout(location = 0) in vec4 a;
layout(location = 0) flat out dvec3 dd;
layout(location = 2) out float fog;
layout(location = 5, component = 2) out vec2 uv;
layout(location = 6) out float again;
layout(location = 7) out Block { float first[2]; float second; } block;
void main() {
    gl_Position = a; dd = a.xyz; uv = a.zw * 2; again = uv.y;
    block.first[int(a.x)] = a.y; block.second = a.z * 5;
}
"""
ODD_FRAGMENT = """
layout(location = 0) flat in dvec3 dd;
layout(location = 2) in float fog;
layout(location = 5, component = 2) in vec2 uv;
layout(location = 6) in float again;
layout(location = 7) in Block { float first[2]; float second; } block;
layout(location = 0) out vec4 color;
void main() { color = vec4(dd.xz, uv.y, fog + again) * block.first[0] + block.second; }
"""
SCALED_FRAGMENT = fixtures.FRAGMENT.replace("uv.xyxy", "(uv * 3 + 1).xyxy")
CROSS = "\N{MULTIPLICATION SIGN}"
NAMES = ".pipelines tbody a"
DATA_START = '<script type="application/json" id="report">'


def embedded_report(page):
    return page.read_text().split(DATA_START)[1].split("</script>")[0].strip()


class File(fixtures.TestCase):
    def test_html_in_any_case_holds_the_json_report(self):
        names = ["a.html", "b.HtMl", "c.html.json", "html"]
        self.spvlto(*STAGES, "--dry-run", *(f"--report={name}" for name in names))
        first, second, *reports = (self.folder / name for name in names)
        self.assertTrue(first.read_text().startswith("<!doctype html>"))
        self.assertEqual(first.read_bytes(), second.read_bytes())
        for report in reports:
            self.assertEqual(embedded_report(first), report.read_text().strip())

    def test_a_page_that_cannot_be_written_is_an_error(self):
        (self.folder / "taken.html").mkdir()
        result = self.spvlto(*STAGES, "--dry-run", "--report", "taken.html", status=1)
        self.assertRegex(result.stderr, "taken.html.*cannot write the report")


class InChromium(fixtures.TestCase):
    def test_every_check(self):
        """The checks are one test so that they share one browser."""
        self.write("varied.vert.spv", fixtures.compiled("vert", VARIED_VERTEX))
        self.write("varied.frag.spv", fixtures.compiled("frag", VARIED_FRAGMENT))
        self.batch = self.page_of(
            {"p10": STAGES, "p9": STAGES[:1], "varied": VARIED_STAGES}, "batch.html"
        )
        with Browser(self.folder / "profile") as self.browser:
            for name in filter(lambda name: name.startswith("check_"), vars(InChromium)):
                with self.subTest(name):
                    getattr(self, name)()
                    self.assert_quiet()

    def page_of(self, pipelines, name="page.html", *options, status=0):
        listed = [{"name": name, "stages": stages} for name, stages in pipelines.items()]
        self.optimize({"pipelines": listed}, "--dry-run", "--report", name, *options, status=status)
        return self.folder / name

    def batch_with(self, change):
        """The batch's page, after `change` has edited its list of pipelines."""
        text = embedded_report(self.batch)
        report = json.loads(text)
        change(report["pipelines"])
        edited = json.dumps(report, separators=(",", ":"))
        return self.write("edited.html", self.batch.read_text().replace(text, edited))

    def open(self, page, address="", **options):
        self.assert_quiet()
        self.browser.open(page.as_uri() + address, **options)

    def assert_quiet(self):
        complaints, requests = self.browser.complaints(), self.browser.requests()
        self.browser.events.clear()
        self.assertEqual(complaints, [])
        self.assertEqual(requests[1:], [], "only the page itself may be loaded")

    def assert_shows(self, selector, *texts):
        self.assertEqual(self.browser.texts(selector), list(texts))

    def assert_explains(self, start):
        self.assertRegex(self.browser.texts(".explanation")[0], f"^{start}")

    def ringed(self, ring):
        """Where the vertex stage has that ring, such as "after 0.w"."""
        place = """`${node.closest("td").className} ${node.closest("tr").cells[0].textContent}.${
            "xyzw"[[...node.parentNode.children].indexOf(node)]}`"""
        return sorted(self.browser.each(f".vertex .{ring}", place))

    def check_totals_and_rows_equal_the_report(self):
        self.open(self.batch)
        pipelines = json.loads(embedded_report(self.batch))["pipelines"]
        self.assert_shows(NAMES, "varied", "p9", "p10")
        cells, totals = [], []
        for measure in ("locations", "components", "instructions", "bytes"):
            before, after = (
                [sum(stage[side][measure] for stage in each["stages"]) for each in pipelines]
                for side in ("before", "after")
            )
            cells += [f"{count:,}" for count in (before[2], after[2], before[2] - after[2])]
            totals.append(f"{sum(before):,} → {sum(after):,}")
        self.assert_shows("tbody tr:first-child td", "VS FS", *cells)
        self.assert_shows(".totals dd", *totals)

    def check_filter_sort_open_and_return_by_mouse(self):
        browser = self.browser
        self.open(self.batch)
        browser.click("[data-sort=locations-after] button")
        self.assert_shows(NAMES, "varied", "p10", "p9")
        browser.click("[data-sort=locations-after] button")
        self.assert_shows(NAMES, "p9", "p10", "varied")
        self.assert_shows("[aria-sort=ascending]", "after")
        browser.click("input")
        browser.press(*"FOG")
        self.assert_shows(NAMES, "p9", "p10")
        self.assertEqual(browser.texts(".totals dd")[0], "4 → 1")
        with browser.navigation():
            browser.click("tbody a")
        self.assert_shows("h1", "p9")
        self.assertIn("depth-only", browser.texts("header p")[0])
        with browser.navigation():
            browser.evaluate("history.back()")
        self.assert_shows(NAMES, "p9", "p10")
        self.assertEqual(browser.each("input", "node.value"), ["FOG"])

    def check_filter_sort_open_and_return_by_keyboard(self):
        browser = self.browser
        self.open(self.batch)
        browser.press("/", *"vertex", "Tab", "Tab", "Enter")
        self.assert_shows(NAMES, "p9", "p10", "varied")
        self.assert_shows("[aria-sort=ascending]", "pipeline")
        browser.press(*["Tab"] * 13, "ArrowDown", "ArrowDown", "ArrowUp")
        with browser.navigation():
            browser.press("Enter")
        self.assert_shows("h1:focus", "p10")
        with browser.navigation():
            browser.press("Escape")
        self.assert_shows("a:focus", "p10")
        browser.press("/", "Tab", "d")
        self.assert_shows(NAMES, "p9")

    def check_links_restore_a_view(self):
        self.open(self.batch, "#show=constant")
        self.assert_shows(NAMES, "varied")
        self.assert_shows("option:checked", "with constant outputs")
        self.open(self.batch, "#filter=nothing")
        self.assert_shows("[role=status]", "No pipeline matches.")
        self.open(self.batch, "#pipeline=gone&page=99&sort=%zz&show=constructor")
        self.assert_shows("[role=alert]", "This report has no pipeline gone")
        self.assertEqual(len(self.browser.texts(NAMES)), 3)

    def check_the_picture(self):
        self.open(self.batch, "#pipeline=varied")
        self.assert_shows(".vertex .before .strip", "•••", "→", "#", "=", CROSS * 2, "‖")
        self.assert_shows(".vertex .after .strip", "•••→", "‖")
        self.assert_shows(
            ".vertex .before .labels",
            *("normal", "height → 0.w", "gloss is 0.25", "up = normal.y, now at 0.y"),
            *("haze unread", "held left alone"),
        )
        self.assert_shows(".vertex .after .labels div", "normal", "height from 1.x", "held")
        builtin, left_alone = self.browser.texts(".vertex h3 + ul li")
        self.assertEqual(builtin, "• Position kept")
        self.assertRegex(left_alone, "^held at 5: .*keep")
        self.assert_shows(
            ".unused li",
            "colour location 1: still declared",
            "weather set 1, binding 2: still declared",
            "wind: still declared",
        )
        self.assertEqual(len(set(self.browser.texts(".legend .slot"))), 8)

    def check_pointing_at_a_slot(self):
        self.open(self.batch, "#pipeline=varied")
        self.browser.point_at(".before .packed")
        self.assert_explains("height at 1.x: packed into 0.w")
        self.assertEqual(self.ringed("chosen"), ["after 0.w", "before 1.x"])
        self.browser.point_at(".before .duplicate")
        self.assert_explains("up at 3.x: duplicate of normal.y, now at 0.y")
        self.assertEqual(self.ringed("original"), ["after 0.y", "before 0.y"])
        self.browser.point_at("h1")
        self.assertEqual(self.ringed("chosen") + self.ringed("original"), [])

    def check_one_pipeline_opens_directly_and_keys_reach_its_slots(self):
        self.open(self.page_of({"alone": VARIED_STAGES}))
        self.assert_shows("h1", "alone")
        self.assert_shows("a")
        self.browser.press("Tab", "ArrowRight")
        self.assert_explains("normal.y at 0.y: kept")
        self.browser.press("ArrowDown", "ArrowDown")
        self.assert_explains("gloss at 2.x: constant 0.25")
        self.browser.press("ArrowUp", "Enter")
        self.assertEqual(self.ringed("slot:focus"), ["after 0.w"])
        self.browser.press("Tab")
        self.assert_explains("color.x at 0.x")

    def check_payload_members(self):
        stages = [
            harness.glsl(stage, source, self.folder / f"{stage}.spv").name
            for stage, source in (("task", TASK), ("mesh", MESH))
        ]
        self.open(self.page_of({"meshlets": stages}))
        self.assertRegex(self.browser.texts(".task")[0], f"from the payload{CROSS} .*spare unread")

    def check_a_compute_pipeline(self):
        harness.glsl("comp", "void main() {}", self.folder / "blur.spv")
        self.open(self.page_of({"blur": ["blur.spv"]}))
        self.assert_shows(".compute h3", "A compute stage has no outputs")
        self.assert_shows("header p", "compute")

    def check_wide_scalars_and_shared_slots(self):
        harness.glsl("vert", WIDE_VERTEX, self.folder / "wide.spv")
        harness.glsl("frag", DUAL_SOURCE_FRAGMENT, self.folder / "dual.spv")
        self.open(self.page_of({"odd": ["wide.spv", "dual.spv"]}))
        self.assert_shows(".vertex .before .slot", CROSS, "", "")
        self.assertCountEqual(self.browser.texts(".fragment .after .name"), ["color", "weight"])

    def check_a_large_constant_keeps_its_digits(self):
        def change(pipelines):
            outputs = pipelines[2]["stages"][0]["outputs"]
            next(each for each in outputs if "value" in each)["value"] = 2**64 - 1

        self.open(self.batch_with(change), "#pipeline=varied")
        self.assertIn(f"gloss is {2**64 - 1}", self.browser.texts(".labels"))

    def check_hostile_names_stay_text(self):
        markup = '</script><!--<img src=x onerror=alert(1)>"value":1,'
        name = markup.encode() + b"\x1b\xff\xe2\x80\xae"
        placeholder = "n" * len(name)
        module = fixtures.compiled("vert", fixtures.VERTEX.replace("fog", placeholder))
        self.write("hostile.spv", module.replace(placeholder.encode(), name))
        pipeline = "&amp; #page=2%+'é"
        self.open(self.page_of({pipeline: ["hostile.spv", STAGES[1]], "__proto__": STAGES}))
        self.assert_shows(NAMES, pipeline, "__proto__")
        self.browser.press("/", *"<img")
        with self.browser.navigation():
            self.browser.click("tbody a")
        self.assert_shows("h1", pipeline)
        self.assert_shows(".vertex .before .name", "uv", markup + "\\x1b\ufffd\\u202e")
        self.assert_shows("img")

    def check_the_policy_forbids_markup_and_requests(self):
        self.open(self.batch)
        with self.assertRaisesRegex(AssertionError, "TrustedHTML"):
            self.browser.evaluate("document.body.innerHTML = '<b>'")
        self.assertEqual(self.browser.evaluate("fetch('data:,').catch(() => 'no')"), "no")
        self.browser.open(self.batch.as_uri())

    def check_text_is_legible_in_light_and_dark(self):
        for scheme in ("light", "dark"):
            self.open(self.batch, "#pipeline=varied", scheme=scheme)
            colours = self.browser.each(
                ":root, .legend .slot",
                """{
                    return ["color", "backgroundColor"].map((property) => {
                        const canvas = new OffscreenCanvas(1, 1).getContext("2d");
                        canvas.fillStyle = getComputedStyle(node)[property];
                        canvas.fillRect(0, 0, 1, 1);
                        return [...canvas.getImageData(0, 0, 1, 1).data];
                    });
                }""",
            )
            self.assertEqual(luminance(colours[0][1]) < 0.1, scheme == "dark")
            for pair in colours:
                darker, lighter = sorted(map(luminance, pair))
                self.assertGreater((lighter + 0.05) / (darker + 0.05), 4.5, pair)

    def check_a_narrow_window_does_not_scroll_sideways(self):
        page = self.page_of({"long" * 30: VARIED_STAGES, "short": STAGES})
        for address in ("", "#pipeline=" + "long" * 30):
            self.open(page, address, width=360)
            self.assertEqual(self.browser.each("html", "node.scrollWidth - node.clientWidth"), [0])

    def check_ten_thousand_pipelines_keep_the_document_small(self):
        def change(pipelines):
            pipelines[:] = [pipelines[1] | {"name": f"n{i}"} for i in range(10_000)]

        self.open(self.batch_with(change), "#sort=name&order=ascending")
        self.assertLess(len(self.browser.each("*", "0")), 1500)
        self.browser.click("#next")
        self.assert_shows("[role=status]", "51\N{EN DASH}100 of 10,000")
        self.assertEqual(self.browser.texts(NAMES), [f"n{i}" for i in range(50, 100)])
        self.browser.press("/", *"n9999")
        self.assert_shows(NAMES, "n9999")

    def odd_stages(self):
        self.write("odd.vert.spv", fixtures.compiled("vert", ODD_VERTEX))
        self.write("odd.frag.spv", fixtures.compiled("frag", ODD_FRAGMENT))
        return ["odd.vert.spv", "odd.frag.spv"]

    def check_problems_come_first(self):
        self.write("budget.json", {"version": 1, "pipelines": {"wide": {"locations": 0}}})
        pipelines = {"odd": self.odd_stages(), "wide": STAGES, "lost": ["<b>.spv"], "fine": STAGES}
        self.open(self.page_of(pipelines, "p.html", "--budget", "budget.json", status=1))
        self.assert_shows("header + .problems .badge", "failed", "over budget", "warning")
        self.assert_shows(".problems bdi", "lost", "wide", "odd")
        self.assertIn("cannot read <b>.spv", self.browser.texts(".problems p")[0])
        self.assertCountEqual(self.browser.texts("tbody .badge"), ["over budget", "warning"])
        with self.browser.navigation():
            self.browser.click(".problems a")
        self.assert_shows("h1, header + .problems h2", "wide", "1 over budget")

    def check_one_survivor_does_not_hide_many_failures(self):
        pipelines = {"fine": STAGES} | {f"lost{i}": [f"gone{i}.spv"] for i in range(60)}
        self.open(self.page_of(pipelines, status=1))
        self.assertRegex(self.browser.texts(".problems h2")[0], "^60 failures")
        self.browser.click(".problems button")
        self.assertEqual(len(self.browser.texts(".problems li")), 60)

    def check_labels_speak_of_the_variables(self):
        self.open(self.page_of({"odd": self.odd_stages()}))
        self.assert_shows(
            ".vertex .before .labels",
            *("dd x left alone; y unread", "dd z left alone", "fog read but never written"),
            *("uv x unread; y → 5.z", "again = uv.y, now at 5.z"),
            *("block.first left alone", "block.first unread", "block.second left alone"),
        )
        self.browser.point_at(".unwritten[role=img]")
        self.assert_explains("fog at 2.x: read but never written. That is a bug in the shader")

    def check_a_module_that_was_copied_unchanged(self):
        text = harness.disassemble(self.vertex)
        unknown = text.replace("OpCapability Shader", 'OpCapability Shader\nOpExtension "SPV_X_y"')
        harness.assemble(unknown, self.folder / "unknown.spv")
        self.open(self.page_of({"copied": ["unknown.spv", STAGES[1]]}))
        self.assertEqual(
            self.browser.texts(".vertex h3")[0], "Copied unchanged, with all its outputs"
        )

    def check_moved_code_is_found_where_no_output_went(self):
        self.write("scaled.spv", fixtures.compiled("frag", SCALED_FRAGMENT))
        pipelines = {"scaled": [STAGES[0], "scaled.spv"], "plain": STAGES}
        self.open(self.page_of(pipelines, "p.html", "--move-code"), "#show=moved")
        self.assert_shows(f"{NAMES}, .match", "scaled", "Matches uv")

    def check_a_row_says_why_it_matches(self):
        self.open(self.batch, "#filter=vari")
        self.assert_shows(f"{NAMES}, .match", "varied")
        self.open(self.batch, "#filter=vari+WEATH+haz&show=constant")
        self.assert_shows(".match", "Matches output haze, unused weather, gloss")

    def check_focus_differs_from_the_rings(self):
        self.open(self.page_of({"alone": VARIED_STAGES}))
        self.browser.press("Tab", *["ArrowDown"] * 3)
        look = "(({outline, borderRadius}) => outline + borderRadius)(getComputedStyle(node))"
        rings = self.browser.each(".original", look)
        self.browser.press("ArrowUp", "ArrowUp")
        rings += self.browser.each(".chosen:not(:focus)", look)
        self.assertEqual(len(rings), 3)
        self.assertNotIn(self.browser.each(".slot:focus", look)[0], rings)

    def check_headings_stay_in_view(self):
        on_top = """{
            const { x, y, height } = node.getBoundingClientRect();
            return node.contains(document.elementFromPoint(x + 5, y + height / 2));
        }"""
        self.open(self.batch, "#pipeline=varied", height=250)
        self.browser.each(".vertex tbody tr:last-child", "node.scrollIntoView()")
        self.assertEqual(self.browser.each(".vertex :is(h2, thead)", on_top), [True, True])
        page = self.page_of({f"p{i}": STAGES for i in range(30)})
        for width in (1400, 800):
            self.open(page, width=width, height=400)
            self.browser.each("tbody tr:last-child", "node.scrollIntoView()")
            self.assertEqual(self.browser.each("thead", on_top), [True], width)

    def check_no_pipeline_succeeded(self):
        self.open(self.batch_with(list.clear))
        self.assert_shows("header p", "Totals of 0 pipelines, before → after")


def luminance(colour):
    """As WCAG 2 defines it, for 8-bit sRGB."""
    linear = [v / 3294.6 if v <= 10 else ((v / 255 + 0.055) / 1.055) ** 2.4 for v in colour[:3]]
    return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]
