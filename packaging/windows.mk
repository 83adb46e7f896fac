# The cross build for Windows, described in docs/platforms.md. CFLAGS and LDFLAGS are the host's, and
# stay out of it.

MINGW ?= x86_64-w64-mingw32-
WINDOWS_CFLAGS ?= -O2 $(filter -Werror,$(CFLAGS))
JANSSON_SOURCE ?= $(deps)/jansson-source
XXHASH_HEADERS ?= $(dir $(firstword $(wildcard $(prefixes:=/include/xxhash.h))))

windows := $(BUILD)/windows
for_windows = $(patsubst $(BUILD)/%,$(windows)/%,$(1))
windows_library := $(call for_windows,$(sort $(library_objects) $(BUILD)/grammar_tables.o))
windows_cli := $(call for_windows,$(cli_objects))
windows_opt := $(call for_windows,$(opt_objects))
windows_programs := $(windows)/spvlto.exe $(windows)/spvlto-opt.exe
windows_jansson := $(patsubst $(JANSSON_SOURCE)/src/%.c,$(windows)/jansson/%.o, \
                              $(sort $(wildcard $(JANSSON_SOURCE)/src/*.c)))

# The host's folders come last, since its C library may be there too. MinGW's isnormal() and
# signbit() set off -Wfloat-conversion.
jansson_includes := -isystem $(windows)/jansson -isystem $(JANSSON_SOURCE)/src
windows_compile = $(MINGW)gcc -std=c11 -ffp-contract=off -Wall -Wextra -Wshadow -Wconversion \
                  -Wno-float-conversion -DNDEBUG $(posix) -Iinclude -Isrc $(jansson_includes) \
                  $(addprefix -idirafter ,$(SPIRV_HEADERS) $(XXHASH_HEADERS)) \
                  $(WINDOWS_CFLAGS) -MD -MP -c -o $@ $<

fetch_for_windows = $(dependencies) install $(1) && tools/fetch_jansson.sh '$(JANSSON_SOURCE)'

windows:
	@$(call fetch_for_windows,build mingw)
	@$(MAKE) --no-print-directory run-windows

run-windows: $(windows_programs) $(windows)/libspvlto.a

# Internal names get a prefix. They cannot be made local as on Linux: `ld -r` sorts the unwind table
# before it is relocated, and longjmp() then hangs or crashes.
$(windows)/libspvlto.a: $(windows_library)
	$(MINGW)nm --extern-only --defined-only --format=just-symbols $^ > $(@:.a=.names)
	sort -u $(@:.a=.names) | sed '/^spvlto_/d; s/.*/& spvlto_internal_&/' > $(@:.a=.renames)
	@rm -f $@
	$(MINGW)ar qcs $@ $^
	$(MINGW)objcopy --redefine-syms=$(@:.a=.renames) $@

$(windows)/spvlto.exe: $(windows_cli) $(windows_jansson)
$(windows)/spvlto.exe: private windows_libraries := -lz
$(windows)/spvlto-opt.exe: $(windows_opt)

# The main thread gets the stack that thread_pool.c gives the others.
$(windows_programs): $(windows)/manifest.o $(windows)/libspvlto.a
	$(MINGW)gcc $(WINDOWS_CFLAGS) -static -Wl,--stack,0x800000 -o $@ $(filter %.o,$^) \
	    $(filter %.a,$^) $(windows_libraries) -pthread

# Resource 1 of type 24 is the application manifest.
$(windows)/manifest.o: src/support/platform_windows.manifest
	@mkdir -p $(@D)
	echo '1 24 "$<"' | $(MINGW)windres -o $@

$(windows)/grammar_tables.o $(windows)/page_template.o: $(windows)/%.o: $(BUILD)/%.c
	@mkdir -p $(@D)
	$(windows_compile)

$(windows)/src/%.o: src/%.c | $(windows)/jansson/jansson_config.h
	@mkdir -p $(@D)
	$(windows_compile)

$(windows)/jansson/jansson_config.h: $(JANSSON_SOURCE)/src/jansson_config.h.in
	@mkdir -p $(@D)
	echo '#define HAVE_STDINT_H 1' > $(@D)/jansson_private_config.h
	sed -e 's/@json_inline@/inline/' -e 's/@json_have_[a-z_]*@/1/' $< > $@

# $(posix) selects MinGW's strtod(), which rounds correctly, over that of msvcrt.dll.
$(windows)/jansson/%.o: $(JANSSON_SOURCE)/src/%.c $(windows)/jansson/jansson_config.h
	$(MINGW)gcc -O2 -w -DHAVE_CONFIG_H $(posix) $(jansson_includes) -c -o $@ $<

-include $(windows_library:.o=.d) $(sort $(windows_cli:.o=.d) $(windows_opt:.o=.d))

# ---- `make test` goes on where these tools cannot be had, and tests/windows is then skipped.

test: fetch-windows-tools
fetch-windows-tools:
	@$(call fetch_for_windows,mingw wine) || true

can_build_windows := $(and $(windows_jansson),$(shell command -v $(MINGW)gcc), \
                           $(wildcard $(shell $(MINGW)gcc -print-file-name=libz.a)))
run-test: $(if $(can_build_windows),$(windows_programs))
run-test: export MINGW := $(MINGW)
run-test: export SPVLTO_WINDOWS = $(if $(can_build_windows),$(abspath $(windows)/spvlto.exe))

.PHONY: windows run-windows fetch-windows-tools
