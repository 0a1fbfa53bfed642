# make pages         the overlay and the workbench, in build/pages
# make test-browser  both pages in headless Chromium (CHROMIUM=path picks the browser)

.PHONY: pages test-browser browser

PAGE_IMPORTS = $(JS_TARBALL) $(GENERATED_PAGES_CATALOGUE) $(wildcard src/web/*.js)
ESBUILD = NODE_PATH=$(JS_BUILD):$(JS_BUILD)/tools/node_modules:$(GENERATED) $(JS_BIN)/esbuild

# A page becomes one classic script with the WebAssembly inside, because browsers load neither
# modules nor .wasm files into a page that was opened from disk. rules.js stays apart, for editing.
$(BUILD)/pages/overlay/main.js: $(wildcard src/web/overlay/*) $(PAGE_IMPORTS)
	$(ESBUILD) src/web/overlay/main.js --bundle --loader:.wasm=binary \
	    --target=chrome95 --log-level=warning --log-override:empty-import-meta=silent --outfile=$@
	cp $(addprefix src/web/overlay/,index.html style.css rules.js) $(JS_PACKAGE)/LICENSE $(@D)

# The workbench is one file, with its style, its two scripts and their licences inside.
WORKBENCH := $(BUILD)/pages/workbench/index.html
$(WORKBENCH): $(wildcard src/web/workbench/*.* src/web/workbench/*/*) examples/pack.xml \
    examples/fight.log examples/state.json $(PAGE_IMPORTS)
	@mkdir -p $(@D)
	$(ESBUILD) --bundle --minify \
	    src/web/workbench/main.js src/web/workbench/worker.js --outdir=$(JS_BUILD)/workbench \
	    --loader:.wasm=binary --loader:.xml=text --loader:.log=text --target=es2022 \
	    --log-level=warning --log-override:empty-import-meta=silent
	sed -e '/<style>/r src/web/workbench/style.css' \
	    -e '/<script id="licences"/r $(JS_PACKAGE)/LICENSE' \
	    -e '/<script id="licences"/r $(JS_BUILD)/tools/node_modules/@codemirror/view/LICENSE' \
	    -e '/<script id="worker"/r $(JS_BUILD)/workbench/worker.js' \
	    -e '/<script id="main"/r $(JS_BUILD)/workbench/main.js' src/web/workbench/index.html >$@

pages: js $(BUILD)/pages/overlay/main.js $(WORKBENCH)

# The font is for the pictures of the Chinese pages.
browser:
	@[ -n "$(CHROMIUM)" ] || command -v chromium >/dev/null || .ci/install-packages chromium
	@.ci/install-packages fonts-wqy-microhei

test-browser: pages $(BUILD)/trigex browser
	$(BROWSER_TEST) tests/web/*.test.mjs
	TRIGEX_BUILD=$(BUILD) CHROMIUM="$(or $(CHROMIUM),$$(command -v chromium))" \
	    tests/bindings/same_timeline.py $(BUILD)/trigex tests/simulation/cases.jsonl \
	    -- node tests/web/timeline-runner.mjs
