# make install, make uninstall   under PREFIX, staged in DESTDIR if that is set
# make drop-in                   build/drop-in: the library as one trigex.c, with its headers
# make tarball                   build/trigex-VERSION.tar.gz, which builds without re2c and lemon
# make dist                      build/release: every file of a release, with their checksums

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
DATADIR ?= $(PREFIX)/share
MANDIR ?= $(DATADIR)/man
INSTALL ?= install
LDCONFIG ?= ldconfig

SHARED_FILE := libtrigex.so.$(VERSION)
INSTALLED_HEADERS := $(wildcard include/trigex/*.h)
TO_BIN = $(DESTDIR)$(BINDIR)
TO_LIB = $(DESTDIR)$(LIBDIR)
TO_CMAKE = $(TO_LIB)/cmake/trigex
TO_HEADERS = $(DESTDIR)$(INCLUDEDIR)/trigex
TO_MAN = $(DESTDIR)$(MANDIR)/man1
TO_COMPLETIONS = $(DESTDIR)$(DATADIR)/bash-completion/completions

# The loader's cache is root's, and has nothing to do with a staged install.
REFRESH_LOADER = if [ -z "$(DESTDIR)" ] && [ "$$(id -u)" = 0 ]; then $(LDCONFIG) || true; fi

SPACE := $(subst ,, )
pkg_config_path = $(subst $(SPACE),\ ,$(1))

# $(call write_cmake_files,FOLDER)
CMAKE_FILES := trigex-config.cmake trigex-config-version.cmake
write_cmake_files = mkdir -p "$(1)" && for name in $(CMAKE_FILES); do \
    sed 's|@VERSION@|$(VERSION)|; s|@SONAME@|$(SONAME)|; s|@LIBS@|$(strip $(LIB_LIBS))|; \
        s|@LIBDIR@|$(LIBDIR)|; s|@INCLUDEDIR@|$(INCLUDEDIR)|' src/$$name.in >"$(1)/$$name" && \
    chmod 644 "$(1)/$$name" || exit; done

# What a release's programs come with. $(call copy_licences,FOLDER)
SAMPLE_FILES = $(shell find examples -maxdepth 1 -type f ! -name '*.mk')
copy_licences = mkdir -p $(1) && cp LICENSE $(1)/trigex.txt \
    $(foreach name,$(THIRD_PARTY_NAMES),&& cp $(call third_party_licences,$(name)) $(1)/$(name).txt)

.PHONY: install uninstall drop-in tarball dist

# -lm is public because the geometry headers have inline functions that call it.
install: all
	$(INSTALL) -d "$(TO_BIN)" "$(TO_LIB)/pkgconfig" "$(TO_CMAKE)" "$(TO_HEADERS)" "$(TO_MAN)" \
	    "$(TO_COMPLETIONS)"
	$(INSTALL) -m 755 $(BUILD)/trigex "$(TO_BIN)"
	$(INSTALL) -m 644 $(INSTALLED_HEADERS) "$(TO_HEADERS)"
	$(INSTALL) -m 644 $(BUILD)/libtrigex.a "$(TO_LIB)"
	$(INSTALL) -m 755 $(BUILD)/libtrigex.so "$(TO_LIB)/$(SHARED_FILE)"
	ln -sf $(SHARED_FILE) "$(TO_LIB)/$(SONAME)"
	ln -sf $(SONAME) "$(TO_LIB)/libtrigex.so"
	$(BUILD)/trigex help --man <docs/trigex.1 >$(BUILD)/trigex.1
	$(INSTALL) -m 644 $(BUILD)/trigex.1 "$(TO_MAN)"
	$(INSTALL) -m 644 src/cli/trigex.bash "$(TO_COMPLETIONS)/trigex"
	@printf '%s\n' 'prefix=$(call pkg_config_path,$(PREFIX))' \
	    'libdir=$(call pkg_config_path,$(LIBDIR))' \
	    'includedir=$(call pkg_config_path,$(INCLUDEDIR))' '' \
	    'Name: trigex' 'Description: Evaluates FFXIV trigger formulas and templates' \
	    'Version: $(VERSION)' 'Cflags: -I$${includedir}' 'Libs: -L$${libdir} -ltrigex -lm' \
	    'Libs.private: $(strip $(LIB_LIBS))' >"$(TO_LIB)/pkgconfig/trigex.pc"
	@chmod 644 "$(TO_LIB)/pkgconfig/trigex.pc"
	@$(call write_cmake_files,$(TO_CMAKE))
	@$(REFRESH_LOADER)

uninstall:
	rm -f "$(TO_BIN)/trigex" "$(TO_MAN)/trigex.1" "$(TO_COMPLETIONS)/trigex"
	rm -f $(patsubst %,"$(TO_LIB)/%",libtrigex.a libtrigex.so $(SONAME) $(SHARED_FILE) pkgconfig/trigex.pc)
	rm -f $(INSTALLED_HEADERS:include/trigex/%="$(TO_HEADERS)/%")
	rm -f $(CMAKE_FILES:%="$(TO_CMAKE)/%")
	@rmdir "$(TO_HEADERS)" "$(TO_CMAKE)" 2>/dev/null || true
	@$(REFRESH_LOADER)

DROP_IN := $(BUILD)/drop-in

$(DROP_IN)/trigex.c: src/amalgamate.py $(LIB_SOURCES) $(GENERATED_SOURCES) $(INSTALLED_HEADERS) \
    $(wildcard $(LIB_FOLDERS:%=src/%/*.h) $(LIB_FOLDERS:%=src/%/*/*.h))
	@command -v python3 >/dev/null || .ci/install-packages python3
	@rm -rf $(@D) && mkdir -p $(@D) && cp -r include/trigex LICENSE $(@D)
	$(call step,JOIN)$< $(INCLUDES) $(filter-out $(wildcard src/*/*_avx*.c),$(filter %.c,$^)) >$@

drop-in: $(DROP_IN)/trigex.c

DIST_NAME := trigex-$(VERSION)
TARBALL := $(BUILD)/$(DIST_NAME).tar.gz
DIST_TREE := $(BUILD)/dist/$(DIST_NAME)
# In a checkout, what git tracks; in an unpacked tarball, the list that came with it.
DIST_LIST = $(if $(wildcard .git),git -c core.quotePath=off ls-files,cat $(SHIPPED)/sources.txt)

tarball: $(GENERATED_SOURCES) drop-in
	@rm -rf $(DIST_TREE)
	@mkdir -p $(DIST_TREE)/$(SHIPPED)
	@$(DIST_LIST) >$(DIST_TREE)/$(SHIPPED)/sources.txt
	@tar -c -T $(DIST_TREE)/$(SHIPPED)/sources.txt -f $(DIST_TREE).tar
	@tar -x -f $(DIST_TREE).tar -C $(DIST_TREE)
	@for file in $(GENERATED)/*.[ch]; do \
	    sed '/^#line/s|"$(GENERATED)/|"$(SHIPPED)/|' $$file >$(DIST_TREE)/$(SHIPPED)/$${file##*/}; done
	@cp -r $(DROP_IN) $(DIST_TREE)
	$(call step,TAR)tar -cz --sort=name --owner=0 --group=0 --numeric-owner -C $(BUILD)/dist \
	    -f $(TARBALL) $(DIST_NAME)

RELEASE := $(BUILD)/release

# The pages join the Windows zip only here, so that `make windows` needs no Node.
dist: tarball linux windows dotnet js pages
	@rm -rf $(RELEASE) && mkdir -p $(RELEASE)
	@cp $(TARBALL) $(LINUX_TARBALL) $(WINDOWS_ZIP) $(NUGET_PACKAGE) $(JS_TARBALL) $(RELEASE)
	@cp $(BUILD)/pages/workbench/index.html $(RELEASE)/workbench.html
	@cp -r $(RELEASE)/workbench.html $(BUILD)/pages/overlay $(WINDOWS_BUILD)/$(WINDOWS_NAME)
	@cd $(WINDOWS_BUILD) && zip -qrX ../release/$(WINDOWS_NAME).zip \
	    $(WINDOWS_NAME)/workbench.html $(WINDOWS_NAME)/overlay
	@cd $(BUILD) && zip -qrX release/$(DIST_NAME)-pages.zip pages
	@cd $(RELEASE) && sha256sum -- * >../SHA256SUMS && mv ../SHA256SUMS . && ls -sh1
