# make windows   cross-builds build/windows/trigex.dll and its import library with MinGW

MINGW ?= x86_64-w64-mingw32-
WINDOWS_BUILD := $(BUILD)/windows

# Arguments for a second make, of a library that needs only the system's.
SELF_CONTAINED = --no-print-directory PCRE2=0 UTF8PROC=0 SLEEF=0 EXPAT=0 JANSSON=0

# GCC spills AVX registers with aligned moves, but cannot align Windows' stack for them.
WINDOWS_CPPFLAGS := -DTX_BUILDING_DLL -Wa,-muse-unaligned-vector-move

# MinGW's isfinite() and isnan() warn of a conversion in the branch that they do not take.
WINDOWS_CPPFLAGS += -Wno-float-conversion

.PHONY: windows

windows:
	@command -v $(MINGW)gcc >/dev/null || .ci/install-packages gcc-mingw-w64-x86-64-win32
	@$(MAKE) $(SELF_CONTAINED) BUILD=$(WINDOWS_BUILD) CC=$(MINGW)gcc \
	    CPPFLAGS='$(WINDOWS_CPPFLAGS)' $(WINDOWS_BUILD)/trigex.dll

$(BUILD)/trigex.dll: $(LIB_OBJECTS)
	$(CC) $(CFLAGS) $(LDFLAGS) -s -shared -static -o $@ $^ \
	    -Wl,--out-implib,$(BUILD)/libtrigex.dll.a,--output-def,$(BUILD)/trigex.def
