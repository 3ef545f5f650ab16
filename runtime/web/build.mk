# The WebAssembly module and the script that `vobroute export` puts in a page. The module is the runtime, with the
# files of runtime/web in place of those that need a library or the operating system.

web_replaced = nodes/sound/device.c nodes/vob/bake/% runtime/api/export.c runtime/api/html.c \
	runtime/base/call_stack.c runtime/base/parallel.c runtime/geo/proj.c runtime/physics/ode/% \
	$(addprefix runtime/codec/,gltf/% json/% model/% packed_scenes.c vrml1/%) \
	runtime/codec/xml/parser.c $(addprefix runtime/draw/,cairo/% gl/headless.c yuv.c) \
	$(addprefix runtime/figure/svg/,document.c elements.c plain_svg.c xml_tree.c) runtime/figure/text/markdown.c \
	runtime/geom/glu.c $(addprefix runtime/io/,charset.c disk_cache.c file_path.c gzip.c io.c letter_case.c) \
	runtime/io/libxml.c runtime/io/program.c runtime/media/% runtime/table/json.c \
	$(addprefix runtime/text/,breaks.c font_file.c fonts.c packed_text.c shaping.c) runtime/window/%
web_objects = $(patsubst %.c,web/objects/%.o,$(filter %.c, \
	$(filter-out $(web_replaced),$(runtime_sources) $(node_sources)) runtime/window/playback.c $(web_sources)))

# The libraries' own headers come last, for their types.
wasm_preprocess = --target=wasm32-wasi -std=c11 -DPACKAGE_VERSION='"$(VERSION)"' -DCLOCK_THREAD_CPUTIME_ID=CLOCK_MONOTONIC \
	-I$(srcdir)/runtime/web/include -I. $(subst -isystem,-idirafter,$(AM_CPPFLAGS)) -idirafter /usr/include
wasm_compile = -Oz -ftls-model=local-exec -ffp-contract=off -fno-math-errno -mbulk-memory -mnontrapping-fptoint -msign-ext -mexception-handling \
	-mllvm -wasm-enable-sjlj -Wall -Wextra -Wconversion -Wstrict-prototypes -Wmissing-prototypes $(WERROR)
wasm_link = --target=wasm32-wasi -mexec-model=reactor \
	-Wl,--import-undefined,--strip-all,--stack-first,-z,stack-size=2097152,--max-memory=2147483648

page_scripts = $(addprefix $(srcdir)/runtime/web/page/,memory.js unicode.js parsers.js tessellator.js glyphs.js gl.js \
	engine.js fields.js sound.js movies.js camera.js input.js view.js player.js element.js)

if HAVE_WASM
webdir = $(pkgdatadir)/web
web_DATA = web/vobroute.wasm web/vobroute.js web/vobroute.d.ts
endif

$(web_objects): | $(BUILT_SOURCES)
web/objects/%.o: $(srcdir)/%.c
	$(AM_V_CC)$(MKDIR_P) $(@D) && $(WASM_CC) $(wasm_preprocess) $(wasm_compile) -MMD -MP -c $< -o $@
# The rasterizer is of use only if it is fast. Every browser that the page's script runs in has SIMD.
web/objects/runtime/draw/cpu/%.o: wasm_compile += -Os -msimd128
-include $(wildcard $(web_objects:.o=.d))

web/vobroute.wasm: $(web_objects)
	$(AM_V_GEN)$(WASM_CC) $(wasm_link) $(web_objects) -o $@

# One function around all keeps their names out of the page's. Each page carries the script, so its comments and
# indents are left out.
strip_script = sed -E 's,/\*\*([^*]|\*[^/])*\*/,,g; /^ *\/\*\*/,/\*\/$$/d; s/^ +//; /^(\/\/.*)?$$/d'
web/vobroute.js: $(page_scripts) $(srcdir)/runtime/web/page/notices.txt
	$(AM_V_GEN)$(MKDIR_P) web && { cat $(srcdir)/runtime/web/page/notices.txt && echo '(() => {' && \
	echo 'const { libtess } = new function () {' && cat '$(LIBTESS)' && echo '};' && \
	$(strip_script) $(page_scripts) && echo '})();'; } >$@.part && mv $@.part $@

web/vobroute.d.ts: $(srcdir)/runtime/web/page/vobroute.d.ts
	$(AM_V_GEN)$(MKDIR_P) web && cp -f $< $@

# A folder of all examples and an index, for any static host.
.PHONY: gallery
gallery: all
	$(SHELL) $(srcdir)/tests/tools/gallery.sh ./vobroute$(EXEEXT) $(srcdir)/examples gallery

.PHONY: clean-web lint-page web-lint-flags
clean-web:
	rm -rf web gallery
lint-page:
	@file=$$(mktemp --suffix=.js) && cat $(page_scripts) >$$file && \
	(cd $(srcdir) && npx oxlint --deny-warnings $$file); status=$$?; rm -f $$file; exit $$status
web-lint-flags:
	@echo -I$(abs_builddir) -Iruntime/web/include -Iruntime -Iruntime/api -mexception-handling $(wasm_preprocess) \
	-D_WASI_EMULATED_SIGNAL -include __typedef_sigset_t.h
