# make linux   builds a command that needs nothing installed, in build/linux, and a tarball of it
#              with the examples and the licences

# musl's licence asks only for its notice in a static program, whereas glibc's would also oblige
# each release to supply glibc's source.
LINUX_CC ?= musl-gcc
MUSL_LICENCE ?= /usr/share/doc/musl/copyright
LINUX_BUILD := $(BUILD)/linux
LINUX_NAME := trigex-$(VERSION)-linux-$(shell uname -m)
LINUX_TARBALL := $(LINUX_BUILD)/$(LINUX_NAME).tar.gz

.PHONY: linux

linux: LINUX_TREE = $(LINUX_BUILD)/$(LINUX_NAME)
linux: $(call third_party_sources,$(THIRD_PARTY_NAMES))
	@command -v $(LINUX_CC) >/dev/null || .ci/install-packages musl-tools
	@$(MAKE) --no-print-directory STATIC=1 BUILD=$(LINUX_BUILD) THIRD_PARTY=$(THIRD_PARTY) \
	    CC='$(LINUX_CC)' PCRE2=1 UTF8PROC=1 EXPAT=1 JANSSON=1 SLEEF=0 LIB_PACKAGES= CLI_PACKAGES= \
	    $(LINUX_BUILD)/trigex-static
	@rm -rf $(LINUX_TREE) && mkdir -p $(LINUX_TREE)
	@cp $(LINUX_BUILD)/trigex-static $(LINUX_TREE)/trigex
	@cp --parents $(SAMPLE_FILES) $(LINUX_TREE)
	@$(call copy_licences,$(LINUX_TREE)/licences)
	@cp $(MUSL_LICENCE) $(LINUX_TREE)/licences/musl.txt
	$(call step,TAR)tar -cz --sort=name --owner=0 --group=0 --numeric-owner -C $(LINUX_BUILD) \
	    -f $(LINUX_TARBALL) $(LINUX_NAME)

# ---- The second make ----

ifdef STATIC

BASE_CFLAGS += $(THIRD_PARTY_CFLAGS)
# PNGs need the system's fonts, and libedit needs its descriptions of terminals.
APP_CFLAGS += -DTX_HAVE_PNG=0 -DTX_HAVE_LIBEDIT=0

pcre2_FLAGS += -DSUPPORT_JIT
expat_FLAGS := $(subst ARC4RANDOM_BUF,GETRANDOM,$(expat_FLAGS))
jansson_FLAGS += -DUSE_URANDOM $(addprefix -DHAVE_,FCNTL_H UNISTD_H OPEN READ CLOSE)
$(call third_party_rule,$(BUILD)/third-party,$$(CC) $$(CFLAGS))

$(BUILD)/trigex-static: $(filter-out %/plot/png.o,$(CLI_OBJECTS)) $(LIB_OBJECTS) \
    $(call third_party_objects,$(BUILD)/third-party,$(THIRD_PARTY_NAMES))
	$(call step,LINK)$(CC) $(CFLAGS) $(LDFLAGS) -s -static -o $@ $^ -lm

endif
