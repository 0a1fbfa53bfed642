# make setup run     install missing packages, build, evaluate a formula
# make setup test    the C tests
# make help          this list
#
# BUILD=dir keeps a second configuration apart. PCRE2=0, UTF8PROC=0, SLEEF=0, EXPAT=0 and JANSSON=0
# leave a library out. V=1 prints whole commands.

BUILD ?= build
CFLAGS ?= -O2 -g
PKG_CONFIG ?= pkg-config

.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.SECONDARY:
.PHONY: all run setup clean help

# A release tarball has the output of re2c and lemon here, and so needs neither.
SHIPPED := grammar/generated
GENERATORS := $(if $(wildcard $(SHIPPED)),,re2c lemon)

# Which libraries exist is decided while this file is read, so `setup` must finish before the
# other goals are even considered.
ifneq ($(filter setup,$(MAKECMDGOALS)),)
LATER_GOALS := $(filter-out setup,$(MAKECMDGOALS))
.PHONY: $(LATER_GOALS)
setup:
	@.ci/install-packages build-essential pkg-config $(GENERATORS) libcmocka-dev libjansson-dev \
	    libpcre2-dev libutf8proc-dev libexpat1-dev libedit-dev libpng-dev libsleef-dev \
	    libfontconfig-dev libfreetype-dev fonts-dejavu-core locales
	$(if $(LATER_GOALS),@$(MAKE) --no-print-directory -j$$(getconf _NPROCESSORS_ONLN) $(LATER_GOALS))
$(LATER_GOALS): setup
	@:
else

VERSION := $(shell sed -n 's/^.define TX_VERSION "\(.*\)"/\1/p' include/trigex/trigex.h)
SONAME := libtrigex.so.$(firstword $(subst ., ,$(VERSION)))

installed = $(shell $(PKG_CONFIG) --exists $(1) 2>/dev/null && echo 1 || echo 0)
package_flags = $(if $(2),$(shell $(PKG_CONFIG) --$(1) $(2)))
ifndef PCRE2
PCRE2 := $(call installed,libpcre2-8)
endif
ifndef UTF8PROC
UTF8PROC := $(call installed,libutf8proc)
endif
ifndef SLEEF
SLEEF := $(call installed,sleef)
endif
ifndef EXPAT
EXPAT := $(call installed,expat)
endif
ifndef JANSSON
JANSSON := $(call installed,jansson)
endif

# Each step prints a short line, or with V=1 its whole command. A silent make prints neither.
SILENT := $(findstring s,$(firstword -$(MAKEFLAGS)))
step = $(if $(V),,@$(if $(SILENT),,printf '  %-6s %s\n' $(1) $@;))

LIB_PACKAGES := $(strip $(if $(filter 1,$(PCRE2)),libpcre2-8) \
    $(if $(filter 1,$(UTF8PROC)),libutf8proc) $(if $(filter 1,$(SLEEF)),sleef) \
    $(if $(filter 1,$(EXPAT)),expat) $(if $(filter 1,$(JANSSON)),jansson))
CLI_PACKAGES := jansson expat libedit libpng libutf8proc fontconfig freetype2
LIB_LIBS = $(call package_flags,libs,$(LIB_PACKAGES)) -lm
CLI_LIBS = $(call package_flags,libs,$(CLI_PACKAGES))

WARNINGS := -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes $(if $(WERROR),-Werror)
# None of these changes a result. Contraction is off so that every target rounds alike.
MATH_FLAGS := -ffp-contract=off -fno-math-errno -fno-trapping-math
GENERATED ?= $(if $(GENERATORS),$(BUILD)/generated,$(SHIPPED))
INCLUDES := -Iinclude -Isrc -I$(GENERATED)
FEATURES := -DTX_HAVE_PCRE2=$(PCRE2) -DTX_HAVE_UTF8PROC=$(UTF8PROC) -DTX_HAVE_SLEEF=$(SLEEF) \
    -DTX_HAVE_EXPAT=$(EXPAT) -DTX_HAVE_JANSSON=$(JANSSON)
BASE_CFLAGS = -std=c11 $(WARNINGS) $(MATH_FLAGS) $(INCLUDES) $(FEATURES)
LIB_CFLAGS = -fPIC -fvisibility=hidden $(call package_flags,cflags,$(LIB_PACKAGES))
# The command, the tests and the benchmark may use POSIX; the library may not.
APP_CFLAGS = -D_XOPEN_SOURCE=700 -D_DEFAULT_SOURCE \
    $(patsubst -I%,-isystem %,$(call package_flags,cflags,$(CLI_PACKAGES)))

LIB_FOLDERS := $(filter-out cli bindings web,$(patsubst src/%/,%,$(wildcard src/*/)))
LIB_SOURCES := $(wildcard $(LIB_FOLDERS:%=src/%/*.c) $(LIB_FOLDERS:%=src/%/*/*.c))
# Of the files for each operating system, the command takes one.
SYSTEM ?= posix
OTHER_SYSTEMS := $(patsubst %,src/cli/system/%.c,$(filter-out $(SYSTEM),posix windows))
CLI_SOURCES := $(filter-out $(OTHER_SYSTEMS),$(wildcard src/cli/*.c src/cli/*/*.c))
GENERATED_SOURCES := $(patsubst grammar/%.re,$(GENERATED)/%.c,$(wildcard grammar/*.re)) \
    $(patsubst grammar/%.y,$(GENERATED)/%.c,$(wildcard grammar/*.y)) $(GENERATED)/catalogue.c

LIB_OBJECTS := $(LIB_SOURCES:%.c=$(BUILD)/%.o) \
    $(GENERATED_SOURCES:$(GENERATED)/%.c=$(BUILD)/grammar/%.o)
CLI_OBJECTS := $(CLI_SOURCES:%.c=$(BUILD)/%.o)

all: $(BUILD)/trigex $(BUILD)/libtrigex.a $(BUILD)/libtrigex.so

run: $(BUILD)/trigex
	$(BUILD)/trigex eval 'roundir(θ, -4)' θ=0.8

# Each makefile lists its goals in the comment at its head.
help:
	@awk 'FNR == 1 { head = 1 } !/^# (make | )/ { head = 0 } head { print substr($$0, 3) }' \
	    $(filter-out %.d,$(MAKEFILE_LIST))

clean:
	rm -rf $(BUILD)

ifneq ($(GENERATORS),)
$(GENERATED)/%.c: grammar/%.re
	@mkdir -p $(@D)
	$(call step,RE2C)re2c -W --no-generation-date -o $@ $<

$(GENERATED)/%.c: grammar/%.y
	@mkdir -p $(@D)
	$(call step,LEMON)lemon -q -d$(@D) $<
endif

$(BUILD)/grammar/%.o: $(GENERATED)/%.c | $(GENERATED_SOURCES)
	@mkdir -p $(@D)
	$(call step,CC)$(CC) $(BASE_CFLAGS) $(LIB_CFLAGS) -Wno-conversion -Wno-unused-parameter -Wno-unused-variable \
	    $(CPPFLAGS) $(CFLAGS) $(FILE_CFLAGS) -MMD -MP -c -o $@ $<

$(LIB_SOURCES:%.c=$(BUILD)/%.o): $(BUILD)/%.o: %.c | $(GENERATED_SOURCES)
	@mkdir -p $(@D)
	$(call step,CC)$(CC) $(BASE_CFLAGS) $(LIB_CFLAGS) $(CPPFLAGS) $(CFLAGS) $(FILE_CFLAGS) -MMD -MP -c -o $@ $<

$(BUILD)/%.o: %.c | $(GENERATED_SOURCES)
	@mkdir -p $(@D)
	$(call step,CC)$(CC) $(BASE_CFLAGS) $(APP_CFLAGS) $(CPPFLAGS) $(CFLAGS) $(FILE_CFLAGS) -MMD -MP -c -o $@ $<

$(BUILD)/libtrigex.a: $(LIB_OBJECTS)
	$(call step,AR)rm -f $@ && $(AR) rcs $@ $^

$(BUILD)/libtrigex.so: $(LIB_OBJECTS)
	$(call step,LINK)$(CC) $(CFLAGS) $(LDFLAGS) -shared -Wl,-soname,$(SONAME) -o $@ $^ $(LIB_LIBS)
	@ln -sf libtrigex.so $(BUILD)/$(SONAME)

# All of the command but main(), so that tests and fuzzers can link its parts.
$(BUILD)/libcli.a: $(filter-out %/main.o,$(CLI_OBJECTS))
	$(call step,AR)rm -f $@ && $(AR) rcs $@ $^

$(BUILD)/trigex: $(BUILD)/src/cli/main.o $(BUILD)/libcli.a $(BUILD)/libtrigex.a
	$(call step,LINK)$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(CLI_LIBS) $(LIB_LIBS)

# The rules of several others are made from the lists in third_party.mk, so it comes first.
include src/third_party.mk $(filter-out src/third_party.mk, \
    $(wildcard tests/*.mk tests/*/*.mk src/*.mk src/bindings/*/*.mk src/web/*.mk))
-include $(wildcard $(BUILD)/grammar/*.d $(BUILD)/src/*/*.d $(BUILD)/src/*/*/*.d \
    $(BUILD)/tests/*/*.d $(BUILD)/examples/*.d)

endif
