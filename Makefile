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
prefixes := $(deps) $(VULKAN_SDK) /usr/local /opt/homebrew /usr
SPIRV_HEADERS ?= $(patsubst %/$(grammar),%,$(firstword $(wildcard $(prefixes:=/include/$(grammar)))))

include_dirs := $(filter-out /usr/include,$(SPIRV_HEADERS) $(wildcard $(deps)/include))
deps_cflags := $(addprefix -isystem ,$(include_dirs))
deps_ldflags := $(foreach lib,$(wildcard $(deps)/lib),-L$(lib) -Wl,-rpath,$(lib))
check_libs = $(shell PKG_CONFIG_PATH='$(deps)/lib/pkgconfig':"$$PKG_CONFIG_PATH" \
                     pkg-config --libs check 2>/dev/null || echo -lcheck)

dependencies = DEPS='$(deps)' SPIRV_HEADERS='$(SPIRV_HEADERS)' CC='$(CC)' CXX='$(CXX)' \
               PYTHON='$(PYTHON)' PROBE_FLAGS='$(deps_cflags) $(CPPFLAGS) $(deps_ldflags) $(LDFLAGS)' \
               scripts/dependencies.sh

# ---- The library and the programs

mode_release := -DNDEBUG
mode_test := -DSPVLTO_CHECK_IR -g
mode_flags = $(or $(mode_$(MODE)),$(error MODE must be release or test))

posix := -D_POSIX_C_SOURCE=200809L
c_flags = -std=c11 -ffp-contract=off -Wall -Wextra -Wshadow -Wconversion \
          -Iinclude -Isrc $(deps_cflags) $(mode_flags) $(CPPFLAGS) $(CFLAGS)
link = $(CC) $(CFLAGS) $(deps_ldflags) $(LDFLAGS)

objects_in = $(patsubst %.c,$(BUILD)/%.o,$(sort $(wildcard $(1:=/*.c))))
library_objects := $(call objects_in,src/ir src/liveness src/passes src/link)
cli_objects := $(call objects_in,src/cli)
unit_objects := $(call objects_in,tests/unit)
objects := $(library_objects) $(cli_objects) $(unit_objects) $(BUILD)/tools/generate_grammar.o

all: $(BUILD)/spvlto $(BUILD)/libspvlto.a

$(BUILD)/libspvlto.a: $(library_objects) $(BUILD)/grammar_tables.o
	@rm -f $@
	$(AR) rcs $@ $^

$(BUILD)/spvlto: $(cli_objects) $(BUILD)/libspvlto.a
	$(link) -o $@ $^ -ljansson -pthread -lm

$(BUILD)/unit-tests: $(unit_objects) $(BUILD)/libspvlto.a
	$(link) -o $@ $^ $(check_libs) -pthread -lm

$(BUILD)/generate_grammar: $(BUILD)/tools/generate_grammar.o
	$(link) -o $@ $^ -ljansson

$(BUILD)/grammar_tables.c: $(BUILD)/generate_grammar $(wildcard $(SPIRV_HEADERS)/$(grammar))
	$< $(SPIRV_HEADERS)/$(grammar) > $@

$(BUILD)/grammar_tables.o: $(BUILD)/grammar_tables.c
	$(CC) $(c_flags) -MD -MP -c -o $@ $<

$(cli_objects) $(unit_objects): private c_flags += $(posix) -pthread

$(BUILD)/%.o: %.c $(BUILD)/configuration
	@mkdir -p $(@D)
	$(CC) $(c_flags) -MD -MP -c -o $@ $<

# Rewritten only when its text changes, so that other flags or headers rebuild everything.
configuration = $(subst ','\'',$(link) $(c_flags) $(SPIRV_HEADERS))
$(BUILD)/configuration: FORCE
	@mkdir -p $(@D)
	@echo '$(configuration)' | cmp -s - $@ || \
	    { $(dependencies) check build && echo '$(configuration)' > $@; }

-include $(objects:.o=.d) $(BUILD)/grammar_tables.d

# ---- The example pipelines

stages := vert tesc tese geom task mesh frag
example_modules := $(patsubst %,$(BUILD)/%.spv,$(wildcard $(addprefix pipelines/*.,$(stages))))
example_manifests := $(addprefix $(BUILD)/,$(sort $(wildcard pipelines/*.json)))

$(BUILD)/pipelines/%.spv: pipelines/% $(wildcard pipelines/*.glsl)
	@mkdir -p $(@D)
	glslangValidator --quiet --target-env vulkan1.2 -o $@ $<

$(BUILD)/pipelines/%.json: pipelines/%.json
	@mkdir -p $(@D)
	cp $< $@

# ---- Commands that do their own set-up. A second make then sees what was installed.

demo: needs := build shaders
test: needs := build shaders test
bench: needs := build bench $(if $(SETS),,shaders engines)
lint format: needs := build test lint

demo test bench lint format:
	@$(dependencies) install $(needs)
	@$(MAKE) --no-print-directory run-$@ $(if $(filter test,$@),MODE=test BUILD=$(BUILD)/test)

run-demo: $(BUILD)/spvlto $(example_modules) $(example_manifests)
	$< $(example_manifests) -o $(BUILD)/demo

run-test: $(BUILD)/spvlto $(BUILD)/unit-tests
	$(BUILD)/unit-tests
	SPVLTO=$(abspath $<) $(PYTHON) tests/run.py $(TESTS)

# ---- The benchmark

engine_sets := $(BUILD)/sets/three $(BUILD)/sets/babylon
bench_sets := $(or $(SETS),$(engine_sets))

run-bench: $(BUILD)/spvlto $(BUILD)/peer $(bench_sets)
	$(PYTHON) bench/compare.py --spvlto $< --peer $(BUILD)/peer --flags='$(FLAGS)' $(bench_sets)

$(BUILD)/peer: bench/peer.cpp
	@mkdir -p $(@D)
	$(CXX) -O2 -std=c++17 $(deps_cflags) $(deps_ldflags) -o $@ $< -lSPIRV-Tools-opt -lSPIRV-Tools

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

c_sources := $(wildcard src/*/*.c tools/*.c tests/*/*.c)
formatted := $(c_sources) $(wildcard include/*.h src/*/*.h tests/*/*.h bench/*.cpp)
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
	@clang-tidy --quiet $* -- $(c_flags) $(posix) -fno-caret-diagnostics

clean:
	rm -rf $(filter-out $(DEPS),$(wildcard $(BUILD)/*))

.PHONY: all demo test bench lint format clean FORCE $(tidy_targets)
.PHONY: run-demo run-test run-bench run-lint run-format
.DELETE_ON_ERROR:
.SUFFIXES:
