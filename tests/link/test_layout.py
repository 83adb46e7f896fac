"""Which locations and components each shape of varying occupies."""

from link.support import FRAGMENT, FRAGMENT_WITHOUT_INPUTS, VERTEX, LinkTest


class Layout(LinkTest):
    def test_undeclared_varying_goes(self):
        self.optimize(vert=VERTEX, frag=FRAGMENT)
        self.assert_locations(vert=1)

    def test_declared_but_unread_varying_leaves_both_sides(self):
        self.optimize(vert=VERTEX, frag="IN(1) vec4 unused;" + FRAGMENT)
        self.assert_lacks("vert", "unused", "Location 1")
        self.assert_lacks("frag", "unused", "Location 1")

    def test_block_with_unordered_member_locations(self):
        block = """Data {
            layout(location = 5) vec4 first;
            layout(location = 1) vec4 second;
            layout(location = 3) vec4 third;
        } data;"""
        self.optimize(
            vert=f"""out {block} OUT(2) vec4 between;
                void main() {{
                    gl_Position = a;
                    data.first = DEAD(a); data.second = LIVE(a); data.third = DEAD(a.yxzw);
                    between = DEAD(a.zyxw);
                }}""",
            frag=f"in {block} void main() {{ color = data.second; }}",
        )
        self.assert_locations_at_most(vert=3)

    def test_wholly_dead_block_leaves_both_sides(self):
        self.optimize(
            vert="""OUT(0) Data { vec4 p; vec2 q; } data;
                void main() { gl_Position = a; data.p = DEAD(a); data.q = DEAD(a.xy); }""",
            frag="IN(0) Data { vec4 p; vec2 q; } data;" + FRAGMENT_WITHOUT_INPUTS,
        )
        self.assert_locations(vert=0)
        self.assert_lacks("frag", r"OpVariable \S+ Input")

    def test_nested_structs(self):
        types = "struct Inner { float f; vec3 v[2]; }; struct Outer { vec2 p; Inner inner[2]; };"
        self.optimize(
            vert=f"""{types} OUT(0) Outer s; OUT(7) vec4 after;
                void main() {{
                    gl_Position = a;
                    s.p = DEAD(a.xy);
                    s.inner[0].v[1] = DEAD(a.xyz);
                    s.inner[1].f = DEAD(a.x);
                    s.inner[1].v[0] = DEAD(a.yzw);
                    s.inner[1].v[1] = LIVE(a.xyz);
                    after = LIVE(a);
                }}""",
            frag=f"""{types} IN(0) Outer s; IN(7) vec4 after;
                void main() {{ color = s.inner[1].v[1].xyzz + after; }}""",
        )
        self.assert_locations_at_most(vert=8)

    def test_array_elements_are_live_one_by_one(self):
        self.optimize(
            vert="""OUT(0) vec4 v[3];
                void main() {
                    gl_Position = a; v[0] = DEAD(a); v[1] = LIVE(a); v[2] = DEAD(a.wzyx);
                }""",
            frag="IN(0) vec4 v[3]; void main() { color = v[1]; }",
        )
        self.assert_locations_at_most(vert=3)

    def test_dynamic_read_keeps_every_element(self):
        self.optimize(
            vert="""OUT(0) vec4 v[2]; OUT(2) vec4 after;
                void main() {
                    gl_Position = a; v[0] = LIVE(a); v[1] = LIVE(a.wzyx); after = DEAD(a);
                }""",
            frag="IN(0) vec4 v[2]; void main() { color = v[int(gl_FragCoord.x) & 1]; }",
        )
        self.assert_locations(vert=2)

    def test_dynamic_store_stays_while_any_element_is_read(self):
        self.optimize(
            vert="""OUT(0) vec4 v[2];
                void main() { gl_Position = a; v[gl_VertexIndex & 1] = LIVE(a); }""",
            frag="IN(0) vec4 v[2]; void main() { color = v[1]; }",
        )
        self.assert_has("vert", "BuiltIn VertexIndex")

    def test_dynamic_index_stays_within_its_member(self):
        block = "Data { vec4 before; vec4 v[2]; vec4 after; } data;"
        self.optimize(
            vert=f"""OUT(0) {block}
                void main() {{
                    gl_Position = a;
                    data.before = DEAD(a); data.after = DEAD(a.wzyx);
                    data.v[0] = LIVE(a); data.v[1] = LIVE(a.wzyx);
                }}""",
            frag=f"IN(0) {block} void main() {{ color = data.v[int(gl_FragCoord.x) & 1]; }}",
        )
        self.assert_locations_at_most(vert=4)

    def test_matrix_columns(self):
        self.optimize(
            vert="""OUT(0) mat3x2 m; OUT(3) vec4 after;
                void main() {
                    gl_Position = a;
                    m[0] = DEAD(a.xy); m[1] = DEAD(a.yz); m[2] = LIVE(a.zw); after = DEAD(a);
                }""",
            frag="IN(0) mat3x2 m; void main() { color = m[2].xyxy; }",
        )
        self.assert_locations_at_most(vert=3)

    def test_whole_matrix_load_keeps_every_column(self):
        self.optimize(
            vert="""OUT(0) mat2 m;
                void main() { gl_Position = a; m[0] = LIVE(a.xy); m[1] = LIVE(a.zw); }""",
            frag="IN(0) mat2 m; void main() { color = (m * gl_FragCoord.xy).xyxy; }",
        )
        self.assert_locations(vert=2)

    def test_double_vector_spills_into_a_second_location(self):
        self.optimize(
            vert="""OUT(0) flat dvec4 d[2]; OUT(4) flat dvec3 other;
                void main() {
                    gl_Position = a;
                    d[0] = dvec4(DEAD(a));
                    d[1].x = DEAD(a.x); d[1].w = LIVE(a.w);
                    other = dvec3(DEAD(a.xyz));
                }""",
            frag="IN(0) flat dvec4 d[2]; void main() { color = vec4(d[1].w); }",
        )
        self.assert_locations_at_most(vert=4)

    def test_variables_that_share_a_location(self):
        self.optimize(
            vert="""layout(location = 0, component = 0) out vec2 low;
                layout(location = 0, component = 2) out float middle;
                layout(location = 0, component = 3) out float high;
                void main() {
                    gl_Position = a; low = DEAD(a.xy); middle = LIVE(a.z); high = DEAD(a.w);
                }""",
            frag="""layout(location = 0, component = 2) in float middle;
                void main() { color = vec4(middle); }""",
        )
        self.assert_has("vert", "Component 2")
        self.assert_lacks("vert", "%low", "%high")

    def test_doubles_that_share_a_location(self):
        self.optimize(
            vert="""layout(location = 0, component = 0) flat out double low;
                layout(location = 0, component = 2) flat out double high;
                void main() { gl_Position = a; low = DEAD(a.x); high = LIVE(a.y); }""",
            frag="""layout(location = 0, component = 2) flat in double high;
                void main() { color = vec4(high); }""",
        )
        self.assert_lacks("vert", "%low")

    def test_store_to_an_unread_component_goes(self):
        self.optimize(
            vert="""OUT(0) vec2 v;
                void main() { gl_Position = a; v.x = LIVE(a.x); v.y = DEAD(a.y); }""",
            frag="IN(0) vec2 v; void main() { color = vec4(v.x); }",
        )
        self.assert_locations(vert=1)

    def test_array_of_open_length_keeps_every_store(self):
        length = "layout(constant_id = 0) const int N = 1;"
        self.optimize(
            vert=f"""{length} OUT(0) vec4 v[N];
                void main() {{ gl_Position = a; v[0] = LIVE(a); v[N - 1] = LIVE(a.wzyx); }}""",
            frag=f"{length} IN(0) vec4 v[N]; void main() {{ color = v[0] + v[N - 1]; }}",
        )
        self.assert_has("vert", "SpecId 0")
        self.assert_has("frag", "SpecId 0")

    def test_interpolation_function_is_a_read(self):
        self.optimize(
            vert=VERTEX, frag="IN(0) vec4 v; void main() { color = interpolateAtCentroid(v); }"
        )
        self.assert_has("frag", "InterpolateAtCentroid")

    def test_per_vertex_fragment_input(self):
        self.optimize_without_drawing(
            vert=VERTEX,
            frag="""#extension GL_EXT_fragment_shader_barycentric : require
                IN(0) pervertexEXT vec4 used[]; IN(1) pervertexEXT vec4 unused[];
                void main() { color = used[2]; }""",
        )
        self.assert_locations(vert=1)
        self.assert_has("frag", "PerVertex")
        self.assert_same()  # last, since not every device has barycentrics
