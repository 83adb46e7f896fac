# Targets and variables are described in docs/building.md.

BUILD ?= build
DEPS ?= build/deps
MODE ?= release
CFLAGS ?= -O2
PYTHON ?= python3

# ---- Dependencies: those fetched into DEPS come before the system's.

deps := $(abspath $(DEPS))
export PATH := $(deps)/bin:$(PATH)

grammar := spirv/unified1/spirv.core.grammar.json
extended_grammars := spirv/unified1/extinst.glsl.std.450.grammar.json \
                     spirv/unified1/extinst.nonsemantic.shader.debuginfo.100.grammar.json
prefixes := $(deps) $(VULKAN_SDK) /usr/local /opt/homebrew /usr
SPIRV_HEADERS ?= $(patsubst %/$(grammar),%,$(firstword $(wildcard $(prefixes:=/include/$(grammar)))))

include_dirs := $(filter-out /usr/include,$(SPIRV_HEADERS) $(wildcard $(deps)/include))
deps_cflags := $(addprefix -isystem ,$(include_dirs))
deps_ldflags := $(foreach lib,$(wildcard $(deps)/lib),-L$(lib) -Wl,-rpath,$(lib))
check_libs = $(shell PKG_CONFIG_PATH='$(deps)/lib/pkgconfig':"$$PKG_CONFIG_PATH" \
                     pkg-config --libs check 2>/dev/null || echo -lcheck)

vulkan_file = $(firstword $(wildcard $(prefixes:=/share/vulkan/$(1))))
lavapipe := $(or $(call vulkan_file,icd.d/lvp_icd.$(shell uname -m).json), \
                 $(call vulkan_file,icd.d/lvp_icd*.json))
radv := $(or $(call vulkan_file,icd.d/radeon_icd.$(shell uname -m).json), \
             $(call vulkan_file,icd.d/radeon_icd*.json))
validation_layer := $(call vulkan_file,explicit_layer.d/VkLayer_khronos_validation.json)

dependencies = DEPS='$(deps)' SPIRV_HEADERS='$(SPIRV_HEADERS)' CC='$(CC)' CXX='$(CXX)' \
               PYTHON='$(PYTHON)' PROBE_FLAGS='$(deps_cflags) $(CPPFLAGS) $(deps_ldflags) $(LDFLAGS)' \
               LAVAPIPE='$(lavapipe)' RADV='$(radv)' VALIDATION_LAYER='$(validation_layer)' \
               tools/dependencies.sh

# ---- The library and the programs

mode_release := -DNDEBUG
mode_test := -DSPVLTO_CHECK_IR -g
mode_flags = $(or $(mode_$(MODE)),$(error MODE must be release or test))

posix := -D_POSIX_C_SOURCE=200809L
anonymous_mmap := -D_DEFAULT_SOURCE -D_DARWIN_C_SOURCE
c_flags = -std=c11 -ffp-contract=off -Wall -Wextra -Wshadow -Wconversion \
          -Iinclude -Isrc $(deps_cflags) $(mode_flags) $(CPPFLAGS) $(CFLAGS)
link = $(CC) $(CFLAGS) $(deps_ldflags) $(LDFLAGS)

objects_in = $(patsubst %.c,$(BUILD)/%.o,$(sort $(wildcard $(1:=/*.c))))
library_folders := $(foreach layer,ir analysis liveness passes link facts api,src/$(layer) src/$(layer)/*)
library_objects := $(call objects_in,$(library_folders)) \
                   $(BUILD)/grammar_tables.o
support_objects := $(call objects_in,src/support src/support/*)
manifest_objects := $(call objects_in,src/manifest)
cli_objects := $(call objects_in,src/cli src/cli/* src/manifest/*) $(BUILD)/page_template.o \
               $(manifest_objects) $(support_objects)
opt_objects := $(call objects_in,src/opt) $(filter-out %/thread_pool.o,$(call objects_in,src/support)) \
               $(BUILD)/src/manifest/module_file.o $(BUILD)/src/manifest/wrong_format.o
unit_objects := $(call objects_in,tests/unit)
verify_objects := $(call objects_in,src/verify src/verify/*)
bench_objects := $(call objects_in,bench/library)
gpu_objects := $(call objects_in,bench/gpu-listing)
objects := $(library_objects) $(cli_objects) $(unit_objects) $(verify_objects) $(gpu_objects) \
           $(BUILD)/tools/generate_grammar.o $(bench_objects) \
           $(BUILD)/tests/one_pass/run_pass.o $(opt_objects)

# The verifier is linked without the library, and so without the drafting of manifests.
shared_with_verify := $(manifest_objects) $(support_objects)

all: $(BUILD)/spvlto $(BUILD)/installable/spvlto $(BUILD)/spvlto-opt libraries
	@if $(dependencies) check verify 2>/dev/null; then \
	    $(MAKE) --no-print-directory $(BUILD)/spvlto-verify $(BUILD)/installable/spvlto-verify; \
	else \
	    echo "spvlto-verify is not built: it needs Vulkan and libpng. See docs/building.md."; \
	fi

include packaging/library.mk packaging/install.mk web/page.mk
include tests/fuzz/fuzz.mk

$(BUILD)/spvlto $(BUILD)/installable/spvlto: $(cli_objects) $(library_objects)
	@mkdir -p $(@D)
	$(link) -o $@ $^ -ljansson -lz -pthread -lm

# A build starts it once for each shader, so it loads no library that it can do without.
$(BUILD)/spvlto-opt: private deps_ldflags :=
$(BUILD)/spvlto-opt: $(opt_objects) $(library_objects)
	$(link) -o $@ $^ -lm

# DT_RPATH, unlike DT_RUNPATH, also serves the driver and the layers that are loaded from DEPS.
ifeq ($(shell uname -s),Linux)
$(BUILD)/spvlto-verify: private inherited_rpath := -Wl,--disable-new-dtags
endif

$(BUILD)/spvlto-verify $(BUILD)/installable/spvlto-verify: $(verify_objects) $(shared_with_verify)
	@mkdir -p $(@D)
	$(link) $(inherited_rpath) -o $@ $^ -lvulkan -lpng -ljansson -pthread -lm

$(BUILD)/unit-tests: $(unit_objects) $(library_objects)
	$(link) -o $@ $^ $(check_libs) -pthread -lm

$(BUILD)/run-pass: $(BUILD)/tests/one_pass/run_pass.o $(library_objects)
	$(link) -o $@ $^ -lm

$(BUILD)/spvlto-failing: $(cli_objects)
$(BUILD)/spvlto-opt-failing: $(opt_objects)
failing_programs := $(BUILD)/spvlto-failing $(BUILD)/spvlto-opt-failing
$(failing_programs): $(BUILD)/tests/faults/failing_malloc.o $(BUILD)/tests/faults/failing_rename.o \
                     $(library_objects)
	$(link) -Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=strdup,--wrap=rename \
	    -o $@ $^ -ljansson -lz -pthread -lm

$(BUILD)/generate_grammar: $(BUILD)/tools/generate_grammar.o
	$(link) -o $@ $^ -ljansson

$(BUILD)/grammar_tables.c: $(BUILD)/generate_grammar $(wildcard $(SPIRV_HEADERS)/$(grammar))
	$< $(addprefix $(SPIRV_HEADERS)/,$(grammar) $(extended_grammars)) > $@

$(BUILD)/grammar_tables.o: $(BUILD)/grammar_tables.c
	$(CC) $(c_flags) -MD -MP -c -o $@ $<

$(sort $(cli_objects) $(opt_objects)) $(unit_objects) $(bench_objects): \
    private c_flags += $(posix) -pthread
$(verify_objects) $(gpu_objects): private c_flags += $(posix) $(anonymous_mmap)

$(BUILD)/%.o: %.c $(BUILD)/configuration
	@mkdir -p $(@D)
	$(CC) $(c_flags) -MD -MP -c -o $@ $<

# Rewritten only when its text changes, so that other flags or headers rebuild everything.
configuration = $(subst ','\'',$(link) $(c_flags) $(library_flags) $(SPIRV_HEADERS))
$(BUILD)/configuration: FORCE
	@mkdir -p $(@D)
	@echo '$(configuration)' | cmp -s - $@ || \
	    { $(dependencies) check build && echo '$(configuration)' > $@; }

-include $(objects:.o=.d)

# ---- The example pipelines

stages := vert tesc tese geom task mesh frag
example_modules := $(patsubst %,$(BUILD)/%.spv,$(wildcard $(addprefix pipelines/*.,$(stages))))
example_manifests := $(addprefix $(BUILD)/,$(sort $(wildcard pipelines/*.json)))

$(BUILD)/%.spv: % $(wildcard pipelines/*.glsl bench/uber/*.glsl)
	@mkdir -p $(@D)
	glslangValidator --quiet --target-env vulkan1.2 -o $@ $<

$(BUILD)/%.json: %.json
	@mkdir -p $(@D)
	cp $< $@

# ---- Commands that do their own set-up. A second make then sees what was installed.

demo: needs := build shaders
test: needs := build shaders test verify driver cross systems browser
soak: needs := build shaders test verify driver
bench: needs := build bench shaders $(if $(SETS),,engines)
bench-gpu: needs := build bench verify radv $(if $(SETS),,shaders engines)
scaling: needs := build shaders bench scaling
lint format: needs := build test verify lint

demo test soak bench bench-gpu scaling lint format:
	@$(dependencies) install $(needs)
	@$(MAKE) --no-print-directory run-$@ $(if $(filter test soak,$@),MODE=test BUILD=$(BUILD)/$@)

run-demo: $(BUILD)/spvlto $(example_modules) $(example_manifests)
	$< $(example_manifests) -v -o $(BUILD)/demo

programs := $(BUILD)/spvlto $(BUILD)/spvlto-opt $(BUILD)/spvlto-verify
test_environment = SPVLTO=$(abspath $(BUILD)/spvlto) SPVLTO_VERIFY=$(abspath $(BUILD)/spvlto-verify) \
                   SPVLTO_OPT=$(abspath $(BUILD)/spvlto-opt) \
                   VK_DRIVER_FILES=$(lavapipe) VK_LAYER_PATH=$(dir $(validation_layer)) \
                   SPVLTO_DEPS='$(deps)' CC='$(CC)' CXX='$(CXX)' CFLAGS='$(CFLAGS)'

run-test: $(programs) $(failing_programs) $(replay_programs) $(BUILD)/unit-tests $(BUILD)/run-pass
	$(BUILD)/unit-tests
	@rm -rf $(BUILD)/prefix
	@$(MAKE) --silent install PREFIX=$(abspath $(BUILD)/prefix) DESTDIR= LIBDIR=lib
	$(test_environment) $(PYTHON) tests/run.py $(TESTS)

run-thread-test: $(BUILD)/spvlto
	$(test_environment) $(PYTHON) tests/run.py faults.test_threads

run-soak: $(programs)
	$(test_environment) $(PYTHON) tests/generated/soak.py $(SOAK)

# ---- The benchmark

engine_sets := $(BUILD)/sets/three $(BUILD)/sets/babylon
bench_sets := $(or $(SETS),$(engine_sets))

run-bench: $(BUILD)/spvlto $(BUILD)/spvlto-opt $(BUILD)/peer $(BUILD)/library-bench $(bench_sets)
	$(PYTHON) bench/compare.py --spvlto $< --peer $(BUILD)/peer --library $(BUILD)/library-bench \
	    --flags='$(FLAGS)' $(if $(BASELINE),--baseline '$(BASELINE)') $(bench_sets)
	$(PYTHON) bench/compare_opt.py --spvlto-opt $(BUILD)/spvlto-opt $(bench_sets) $(MODULES)
	@$(MAKE) --no-print-directory run-bench-variants

run-scaling: $(BUILD)/spvlto
	$(PYTHON) bench/scaling.py --spvlto $< $(SHAPES)

run-bench-gpu: $(BUILD)/spvlto $(BUILD)/peer $(BUILD)/gpu-listing $(bench_sets)
	$(PYTHON) bench/gpu.py --spvlto $< --peer $(BUILD)/peer --listing $(BUILD)/gpu-listing \
	    --driver '$(radv)' --cache $(BUILD)/gpu-cache --flags='$(FLAGS)' $(bench_sets)

$(BUILD)/peer: bench/peer.cpp
	@mkdir -p $(@D)
	$(CXX) -O2 -std=c++17 $(deps_cflags) $(deps_ldflags) -o $@ $< -lSPIRV-Tools-opt -lSPIRV-Tools

$(BUILD)/library-bench $(BUILD)/variants-bench: $(BUILD)/%-bench: $(BUILD)/bench/library/%.o \
    $(BUILD)/bench/library/timing.o $(filter-out %/main.o,$(cli_objects)) $(library_objects)
	$(link) -o $@ $^ -ljansson -lz -pthread -lm

uber_files := $(addprefix $(BUILD)/bench/uber/,variants.json scene.vert.spv scene.frag.spv)

run-bench-variants: $(BUILD)/variants-bench $(uber_files)
	$< $(or $(VARIANTS),$(firstword $(uber_files)))

$(BUILD)/gpu-listing: $(gpu_objects) $(filter-out %/main.o,$(verify_objects)) $(shared_with_verify)
	$(link) -o $@ $^ -lvulkan -lpng -ljansson -pthread -lm

$(BUILD)/engines/installed: $(wildcard bench/engines/*.* bench/engines/lib/*)
	@mkdir -p $(@D)
	cp -R bench/engines/. $(@D)
	cd $(@D) && npm install --no-package-lock --ignore-scripts
	@touch $@

$(engine_sets): $(BUILD)/sets/%: $(BUILD)/engines/installed
	@rm -rf $@ $@.partial
	node $(BUILD)/engines/$*.mjs $@.partial
	@mv $@.partial $@

# ---- Style

c_sources := $(wildcard src/*/*.c src/*/*/*.c tools/*.c tests/*/*.c bench/*/*.c) \
             examples/optimize.c examples/specialize.c
formatted := $(c_sources) $(wildcard include/*.h src/*/*.h src/*/*/*.h tests/*/*.h bench/*/*.h) \
             examples/embed.c $(wildcard bench/*.cpp tests/*/*.cpp)
tidy_targets := $(c_sources:%=tidy/%)

run-format:
	clang-format -i $(formatted)
	ruff format

run-lint: $(tidy_targets)
	clang-format --dry-run --Werror $(formatted)
	ruff format --check
	ruff check
	mypy

$(tidy_targets): MODE := test
$(tidy_targets): tidy/%:
	@echo clang-tidy $*
	@clang-tidy --quiet $* -- $(c_flags) $(posix) $(anonymous_mmap) -fno-caret-diagnostics

clean:
	rm -rf $(filter-out $(DEPS),$(wildcard $(BUILD)/*))

.PHONY: all demo test soak bench bench-gpu lint format clean FORCE $(tidy_targets)
.PHONY: run-bench-variants run-thread-test run-scaling scaling
.PHONY: run-demo run-test run-soak run-bench run-bench-gpu run-lint run-format
.DELETE_ON_ERROR:
.SUFFIXES:

include packaging/windows.mk
