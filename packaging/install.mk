# make install, uninstall and dist.

version := $(shell sed -n 's/^.define SPVLTO_VERSION "\(.*\)"/\1/p' include/spvlto.h)

# An installed program must outlive the checkout. So what it loads from DEPS is installed too, in
# a folder of its own, and the program is linked once more to look there.
fetched = $(wildcard $(foreach name,$(1),$(deps)/lib/lib$(name).so.? $(deps)/lib/lib$(name).so.?? \
                                         $(deps)/lib/lib$(name).?.dylib $(deps)/lib/lib$(name).??.dylib))
bundled := $(call fetched,jansson z)
bundled_for_verify := $(call fetched,vulkan png16)
ifneq ($(bundled)$(bundled_for_verify),)
installed_ldflags := -L$(deps)/lib -Wl,-rpath,'$(origin)/../lib/spvlto'
endif
$(BUILD)/installable/spvlto $(BUILD)/installable/spvlto-verify: private deps_ldflags := $(installed_ldflags)

# PREFIX, DESTDIR and LIBDIR reach the script through the environment, whatever they hold.
install: all
install uninstall:
	@BUILD='$(BUILD)' VERSION=$(version) SHARED=$(shared_library) SHARED_LINK=$(shared_link_name) \
	    BUNDLED='$(bundled)' BUNDLED_FOR_VERIFY='$(bundled_for_verify)' packaging/install.sh $@

dist:
	@mkdir -p $(BUILD)
	git --git-dir=.git archive --prefix=spvlto-$(version)/ -o $(BUILD)/spvlto-$(version).tar.gz HEAD

.PHONY: install uninstall dist
