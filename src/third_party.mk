# PCRE2, Expat, Jansson and utf8proc, for targets that Debian has no builds for. Their sources are
# fetched into $(THIRD_PARTY). A build that wants some of them names a folder and a compiler:
#
#   $(call third_party_rule,FOLDER,$$(CC) $$(CFLAGS))
#   program: $(call third_party_objects,FOLDER,expat jansson)
#   main.o: | $(call third_party_sources,expat jansson)       and add $(THIRD_PARTY_CFLAGS)

THIRD_PARTY ?= $(BUILD)/third-party
THIRD_PARTY_NAMES := pcre2 expat jansson utf8proc

# For each: the folder of its sources, the files to compile, and the flags that configure it.
pcre2_FOLDER := pcre2/src
pcre2_FILES := $(addprefix pcre2_,auto_possess chartables compile config context error extuni \
    find_bracket jit_compile maketables match match_data newline ord2utf pattern_info script_run \
    string_utils study substring tables ucd valid_utf xclass)
pcre2_FLAGS := -DHAVE_CONFIG_H -DPCRE2_CODE_UNIT_WIDTH=8 -DSUPPORT_UNICODE -DHAVE_MEMMOVE

expat_FOLDER := expat/expat/lib
expat_FILES := xmlparse xmlrole xmltok
expat_FLAGS := -DBYTEORDER=1234 -DXML_NS -DXML_DTD -DXML_GE=1 -DXML_CONTEXT_BYTES=1024 \
    -DHAVE_ARC4RANDOM_BUF

jansson_FOLDER := jansson/src
jansson_FILES := dump error hashtable hashtable_seed load memory pack_unpack strbuffer strconv utf \
    value
jansson_FLAGS := -DHAVE_STDINT_H -DHAVE_ATOMIC_BUILTINS -DUSE_WINDOWS_CRYPTOAPI

utf8proc_FOLDER := utf8proc
utf8proc_FILES := utf8proc

# What each library's own configure script would write.
pcre2_PREPARE = for name in config.h pcre2.h; do cp $$name.generic $$name; done && \
    cp pcre2_chartables.c.dist pcre2_chartables.c
expat_PREPARE = printf '%s\n' '\#ifdef _WIN32' '\#undef HAVE_ARC4RANDOM_BUF' '\#endif' >expat_config.h
jansson_PREPARE = sed 's/@json_inline@/inline/; s/@json_have_[a-z_]*@/1/' jansson_config.h.in \
    >jansson_config.h && touch jansson_private_config.h

THIRD_PARTY_CFLAGS = -DPCRE2_STATIC -DXML_STATIC -DUTF8PROC_STATIC \
    $(foreach name,$(THIRD_PARTY_NAMES),-isystem $(THIRD_PARTY)/$($(name)_FOLDER))

third_party_sources = $(1:%=$(THIRD_PARTY)/%.ready)
third_party_objects = $(foreach name,$(2),$($(name)_FILES:%=$(1)/$(name)/%.o))
third_party_licences = $(1:%=$(THIRD_PARTY)/%/debian/copyright)

$(THIRD_PARTY)/%.ready:
	$(call step,FETCH).ci/fetch-source $* $(THIRD_PARTY)/$*
	@cd $(THIRD_PARTY)/$($*_FOLDER) && $(or $($*_PREPARE),true)
	@touch $@

define third_party_library_rule
$(1)/$(3)/%.o: $(THIRD_PARTY)/$(3).ready src/third_party.mk
	@mkdir -p $$(@D)
	$$(call step,CC)$(2) -w $$(THIRD_PARTY_CFLAGS) $$($(3)_FLAGS) -c -o $$@ \
	    $(THIRD_PARTY)/$($(3)_FOLDER)/$$*.c

endef
third_party_rule = $(foreach name,$(THIRD_PARTY_NAMES),$(eval $(call third_party_library_rule,$(1),$(2),$(name))))
