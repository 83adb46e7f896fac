modules := $(patsubst shaders/%,out/%.spv,$(wildcard shaders/*.vert shaders/*.frag))

out/pipelines.stamp: out/pipelines.json | $(modules)
	spvlto -q $< -o out/pipelines --stamp $@ --depfile out/pipelines.d

out/pipelines.json: shaders/pipelines.json | out
	cp $< $@

$(modules): out/%.spv: shaders/% | out
	glslangValidator --quiet -V -o $@ $<

out:
	mkdir $@

-include out/pipelines.d
