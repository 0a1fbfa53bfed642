# make windows   cross-builds with MinGW, in build/windows: trigex.exe, trigex.dll with its import
#                library, and a zip of them with the manual, the examples and the licences

MINGW ?= x86_64-w64-mingw32-
WINDOWS_CC ?= $(MINGW)gcc
WINDOWS_BUILD := $(BUILD)/windows
WINDOWS_NAME := trigex-$(VERSION)-windows
WINDOWS_ZIP := $(WINDOWS_BUILD)/$(WINDOWS_NAME).zip

.PHONY: windows windows-programs windows-toolchain

windows-toolchain:
	@command -v $(MINGW)gcc >/dev/null || .ci/install-packages gcc-mingw-w64-x86-64-win32
	@command -v zip >/dev/null || .ci/install-packages zip

windows-programs: windows-toolchain $(call third_party_sources,$(THIRD_PARTY_NAMES))
	@$(MAKE) --no-print-directory SYSTEM=windows BUILD=$(WINDOWS_BUILD) THIRD_PARTY=$(THIRD_PARTY) \
	    CC='$(WINDOWS_CC)' AR=$(MINGW)ar PCRE2=1 UTF8PROC=1 EXPAT=1 JANSSON=1 SLEEF=0 \
	    LIB_PACKAGES= CLI_PACKAGES= $(WINDOWS_BUILD)/trigex.exe $(WINDOWS_BUILD)/trigex.dll

# The tree is that of the repository, so that the manual's links and commands work in it.
windows: WINDOWS_TREE = $(WINDOWS_BUILD)/$(WINDOWS_NAME)
windows: override LIBDIR = /lib
windows: override INCLUDEDIR = /include
windows: windows-programs
	@rm -rf $(WINDOWS_TREE) $(WINDOWS_ZIP)
	@mkdir -p $(WINDOWS_TREE)/lib
	@cp -r --parents README.md docs/*.md docs/*.svg docs/images include $(SAMPLE_FILES) $(WINDOWS_TREE)
	@cp $(WINDOWS_BUILD)/trigex.exe $(WINDOWS_TREE)
	@cp $(addprefix $(WINDOWS_BUILD)/,trigex.dll libtrigex.dll.a trigex.def) $(WINDOWS_TREE)/lib
	@$(call write_cmake_files,$(WINDOWS_TREE)/lib/cmake/trigex)
	@$(call copy_licences,$(WINDOWS_TREE)/licences)
	@cp $(MINGW_LICENCE) $(WINDOWS_TREE)/licences/mingw-w64.txt
	$(call step,ZIP)cd $(WINDOWS_BUILD) && zip -qrX $(WINDOWS_NAME).zip $(WINDOWS_NAME)

# Of the start-up code and printf that are linked in.
MINGW_LICENCE ?= /usr/share/doc/mingw-w64-common/copyright

# ---- The second make ----

ifeq ($(SYSTEM),windows)

# GCC spills AVX registers with aligned moves, but cannot align Windows' stack for them.
BASE_CFLAGS += -DTX_BUILDING_DLL -Wa,-muse-unaligned-vector-move $(THIRD_PARTY_CFLAGS)
# MinGW's isfinite() and isnan() warn of a conversion in the branch that they do not take.
BASE_CFLAGS += -Wno-float-conversion
# A PNG needs libpng, zlib, FreeType and a way to find fonts, and every browser shows an SVG.
APP_CFLAGS += -DTX_HAVE_PNG=0
EXE_OBJECTS := $(filter-out %/plot/png.o,$(CLI_OBJECTS))

pcre2_FLAGS += -DSUPPORT_JIT
$(call third_party_rule,$(BUILD)/third-party,$$(CC) $$(CFLAGS))
THIRD_PARTY_OBJECTS := $(call third_party_objects,$(BUILD)/third-party,$(THIRD_PARTY_NAMES))

$(BUILD)/trigex.dll: $(LIB_OBJECTS) $(THIRD_PARTY_OBJECTS)
	$(call step,LINK)$(CC) $(CFLAGS) $(LDFLAGS) -s -shared -static -o $@ $^ \
	    -Wl,--out-implib,$(BUILD)/libtrigex.dll.a,--output-def,$(BUILD)/trigex.def

# windows.c says why it stands in for these.
WRAPPED := $(shell sed -n 's/^[a-z_]* __wrap_\([a-z_]*\).*/\1/p' src/cli/system/windows.c)

# The stack is as large as Linux's.
$(BUILD)/trigex.exe: $(EXE_OBJECTS) $(LIB_OBJECTS) $(THIRD_PARTY_OBJECTS)
	$(call step,LINK)$(CC) $(CFLAGS) $(LDFLAGS) -s -static -o $@ $^ -Wl,--stack,8388608 \
	    $(WRAPPED:%=-Wl,--wrap=%)

endif
