# Embeds the HTML report's sources in spvlto. The script's modules are joined into one, less their
# imports, so a top-level name must be unique among them. Only main.js acts on loading; it is last.

page := web
page_modules := $(filter-out %/main.js,$(sort $(wildcard $(page)/*.js))) $(page)/main.js

$(BUILD)/page/script.js: $(page_modules)
	@mkdir -p $(@D)
	sed -e '/^import .*;/d' -e '/^import /,/;/d' $^ > $@

$(BUILD)/page/template.html: $(page)/index.html $(page)/style.css $(BUILD)/page/script.js
	sed -e '/<style /r $(word 2,$^)' -e '/<script type="module"/r $(word 3,$^)' $< > $@

$(BUILD)/page_template.c: $(BUILD)/page/template.html
	{ echo 'const unsigned char page_template[] = {'; \
	  od -An -v -tu1 $< | sed 's/[0-9][0-9]*/&,/g'; echo '0};'; } > $@

$(BUILD)/page_template.o: $(BUILD)/page_template.c $(BUILD)/configuration
	$(CC) $(c_flags) -c -o $@ $<

biome := npx --yes @biomejs/biome@2.4.10

run-format: format-page
format-page:
	cd $(page) && $(biome) format --write

run-lint: lint-page
lint-page:
	cd $(page) && $(biome) ci --error-on-warnings
	cd $(page) && npx --yes --package typescript@5.9.3 tsc

.PHONY: format-page lint-page
