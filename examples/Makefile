modules := $(patsubst shaders/%,out/%.spv,$(wildcard shaders/*.vert shaders/*.frag))

out/pipelines.stamp: out/pipelines.json | $(modules)
	spvlto -q $< -o out/pipelines --stamp $@ --depfile out/pipelines.d

out/pipelines.json: shaders/pipelines.json | out
	cp $< $@

$(modules): out/%.spv: shaders/% | out
	glslangValidator --quiet -V -o $@ $<

out:
	mkdir $@

# The depfile may name a module that has since been removed.
%.spv: ;

-include out/pipelines.d
