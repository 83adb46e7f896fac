# libspvlto, static and shared. Both are made of one object in which only spvlto_* is global, so
# that no internal name can clash with one of the user's.

OBJCOPY ?= objcopy

# Raised when a program that was built against the last release would break.
abi := 1

ifeq ($(shell uname -s),Darwin)
shared_library := libspvlto.$(abi).dylib
shared_link_name := libspvlto.dylib
shared_flags := -dynamiclib -install_name @rpath/$(shared_library)
# Apple's linker makes hidden symbols local as it merges.
localize := true
origin := @loader_path
else
shared_library := libspvlto.so.$(abi)
shared_link_name := libspvlto.so
shared_flags := -shared -Wl,-soname,$(shared_library)
localize := $(OBJCOPY) --wildcard --keep-global-symbol='spvlto_*'
origin := $$ORIGIN
endif

# objcopy cannot hide a name inside an object that awaits link-time optimization.
library_flags := -fPIC -fvisibility=hidden -fno-lto
$(library_objects): private c_flags += $(library_flags)

libraries: $(BUILD)/libspvlto.a $(BUILD)/$(shared_library)

$(BUILD)/libspvlto.o: $(library_objects)
	$(CC) $(filter-out -fsanitize% -flto%,$(CFLAGS)) -r -nostdlib -o $@ $^
	$(localize) $@

$(BUILD)/libspvlto.a: $(BUILD)/libspvlto.o
	@rm -f $@
	$(AR) rcs $@ $<

$(BUILD)/$(shared_library): $(BUILD)/libspvlto.o
	$(CC) $(CFLAGS) $(LDFLAGS) $(shared_flags) -o $@ $< -lm

.PHONY: libraries
