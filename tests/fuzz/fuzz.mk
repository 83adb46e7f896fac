# The fuzz targets, and the programs that replay their inputs. See docs/testing.md.

TARGET ?= pipeline
FUZZ_SECONDS ?= 60
CORPUS ?= $(BUILD)/corpus/$(TARGET)
FINDINGS ?= $(BUILD)/findings

fuzz_targets := module documents capture pipeline
fuzz_objects := $(call objects_in,tests/fuzz)
fuzzed_objects := $(library_objects) $(filter-out %/main.o,$(cli_objects))
replay_programs := $(fuzz_targets:%=$(BUILD)/replay-%)
objects += $(fuzz_objects)

$(fuzz_objects): private c_flags += $(posix)

$(replay_programs): $(BUILD)/replay-%: $(BUILD)/tests/fuzz/%.o $(BUILD)/tests/fuzz/replay.o \
                                       $(fuzzed_objects)
	$(link) -o $@ $^ -ljansson -lz -pthread -lm

$(BUILD)/fuzz-module $(BUILD)/fuzz-pipeline: $(BUILD)/tests/fuzz/mutator.o
$(fuzz_targets:%=$(BUILD)/fuzz-%): $(BUILD)/fuzz-%: $(BUILD)/tests/fuzz/%.o $(fuzzed_objects)
	$(link) -fsanitize=fuzzer -o $@ $^ -ljansson -lz -pthread -lm

fuzz: flags := -O1 -gline-tables-only -DSPVLTO_GUARD_ARENAS \
    -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all \
    -fno-sanitize-coverage=trace-cmp
fuzz-coverage: flags := -O0 -fprofile-instr-generate -fcoverage-mapping

fuzz fuzz-coverage:
	@$(dependencies) install build shaders test fuzz
	@$(MAKE) --no-print-directory run-$@ MODE=test CC=clang CFLAGS='$(flags)' BUILD=$(BUILD)/$@ \
	    CORPUS='$(CORPUS)' FINDINGS='$(FINDINGS)'

$(BUILD)/seeds: tests/fuzz/seeds.py | $(BUILD)/spvlto
	LLVM_PROFILE_FILE=/dev/null SPVLTO=$(BUILD)/spvlto $(PYTHON) $< $@.partial
	@rm -rf $@ && mv $@.partial $@

# Two edits in a row leave a module well-formed more often than libFuzzer's five.
run-fuzz: $(BUILD)/fuzz-$(TARGET) $(BUILD)/seeds
	@mkdir -p '$(CORPUS)' '$(FINDINGS)'
	$< -max_total_time=$(FUZZ_SECONDS) -timeout=60 -max_len=32768 -mutate_depth=2 \
	    -print_final_stats=1 -artifact_prefix='$(FINDINGS)/$(TARGET)-' $(FUZZ_FLAGS) \
	    '$(CORPUS)' $(BUILD)/seeds/$(TARGET) $(wildcard tests/fuzz/kept/$(TARGET))

covered_module := $(wildcard src/ir/binary/read*.c src/ir/binary/validate*.c) src/link/original.c \
    $(patsubst %,src/ir/binary/%.c,binary unknown signatures)
covered_documents := $(patsubst %,src/%.c,cli/arguments support/nearest_word \
    $(addprefix support/json/,document node reader) \
    $(addprefix manifest/,manifest manifest_stages manifest_state) \
    $(addprefix cli/gates/,budget_read baseline_read baseline_entry))
covered_capture := src/manifest/capture
covered_pipeline := src/ir src/analysis src/liveness src/passes src/link

run-fuzz-coverage: $(BUILD)/replay-$(TARGET) $(BUILD)/seeds
	@rm -f $(BUILD)/*.profraw
	@find '$(CORPUS)' $(BUILD)/seeds/$(TARGET) -type f -exec \
	    env LLVM_PROFILE_FILE=$(BUILD)/%p.profraw $< {} + 2>$(BUILD)/replay.log
	llvm-profdata merge -o $(BUILD)/$(TARGET).profdata $(BUILD)/*.profraw
	llvm-cov report --show-region-summary=false --instr-profile=$(BUILD)/$(TARGET).profdata $< \
	    $(covered_$(TARGET))

.PHONY: fuzz fuzz-coverage run-fuzz run-fuzz-coverage
