# make dotnet        the NuGet package, with the native libraries for Windows and this Linux
# make test-dotnet   installs it into other projects, and runs those on .NET 8 and on Mono
# make lint-dotnet   the formatter's check and the SDK's analysers
#
# The SDK is DOTNET=, or dotnet on the PATH, or else conda-forge's, put in build/ by micromamba.

DOTNET_BUILD := $(abspath $(BUILD))/dotnet
DOTNET_FETCHED := $(DOTNET_BUILD)/conda/lib/dotnet/dotnet
DOTNET ?= $(or $(shell command -v dotnet),$(DOTNET_FETCHED))
DOTNET_PROJECT := src/bindings/dotnet
DOTNET_RUNTIMES := $(DOTNET_BUILD)/runtimes
DOTNET_LINUX := linux-$(if $(filter aarch64,$(shell uname -m)),arm64,x64)
DOTNET_DECLARATIONS := $(DOTNET_BUILD)/Native.cs
NUGET_PACKAGE := $(DOTNET_BUILD)/package/Trigex.$(VERSION).nupkg

# Nothing is written outside build/, and no server is left running.
DOTNET_ENV = DOTNET_CLI_HOME=$(DOTNET_BUILD)/home NUGET_PACKAGES=$(DOTNET_BUILD)/installed \
    DOTNET_NOLOGO=1 DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_GENERATE_ASPNET_CERTIFICATE=0 \
    DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE=1 DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1
DOTNET_FLAGS = -c Release -v quiet --disable-build-servers -p:NativeDeclarations=$(DOTNET_DECLARATIONS)

.PHONY: dotnet dotnet-sdk dotnet-declarations dotnet-linux dotnet-native test-dotnet lint-dotnet

dotnet-sdk:
	@command -v $(DOTNET) >/dev/null || { \
	    [ "$(DOTNET)" = $(DOTNET_FETCHED) ] && command -v micromamba >/dev/null || { \
	        echo "Install the .NET 8 SDK or micromamba, or give DOTNET=/path/to/dotnet." >&2; exit 1; }; \
	    micromamba create -q -y -p $(DOTNET_BUILD)/conda -c conda-forge 'dotnet-sdk=8' \
	        'dotnet-runtime=8'; }

dotnet-declarations:
	@.ci/install-packages clang python3
	@python3 -B src/bindings/generator/csharp.py $(DOTNET_DECLARATIONS)

# The Linux library has Expat and Jansson inside it. Regexes and case are .NET's.
ifeq ($(BINDING),dotnet)
DOTNET_THIRD_PARTY := expat jansson
BASE_CFLAGS += $(THIRD_PARTY_CFLAGS)
$(call third_party_rule,$(BUILD)/third-party,$$(CC) $$(CFLAGS) -fPIC)

# Its soname is the name that DllImport asks for, so a copy loaded by its path answers to that.
$(BUILD)/libtrigex.so.dotnet: $(LIB_OBJECTS) $(call third_party_objects,$(BUILD)/third-party,$(DOTNET_THIRD_PARTY))
	@echo '{ global: tx_*; local: *; };' >$@.map
	$(call step,LINK)$(CC) $(CFLAGS) $(LDFLAGS) -s -shared -Wl,-soname,libtrigex.so \
	    -Wl,--version-script,$@.map -o $@ $^ -lm
endif

dotnet-linux: $(call third_party_sources,expat jansson)
	@$(MAKE) --no-print-directory BINDING=dotnet BUILD=$(BUILD)/dotnet/linux \
	    THIRD_PARTY=$(THIRD_PARTY) PCRE2=0 UTF8PROC=0 SLEEF=0 EXPAT=1 JANSSON=1 LIB_PACKAGES= \
	    $(BUILD)/dotnet/linux/libtrigex.so.dotnet

dotnet-native: windows-programs dotnet-linux
	@mkdir -p $(DOTNET_RUNTIMES)/win-x64/native $(DOTNET_RUNTIMES)/$(DOTNET_LINUX)/native
	@cp -p $(WINDOWS_BUILD)/trigex.dll $(DOTNET_RUNTIMES)/win-x64/native/
	@cp -p $(BUILD)/dotnet/linux/libtrigex.so.dotnet \
	    $(DOTNET_RUNTIMES)/$(DOTNET_LINUX)/native/libtrigex.so

dotnet: dotnet-sdk dotnet-declarations dotnet-native
	@$(DOTNET_ENV) $(DOTNET) pack $(DOTNET_PROJECT) $(DOTNET_FLAGS) -p:RunAnalyzers=false \
	    --artifacts-path $(DOTNET_BUILD)/library -o $(dir $(NUGET_PACKAGE)) \
	    -p:Version=$(VERSION) -p:NativeFolder=$(DOTNET_RUNTIMES)
	@rm -rf $(DOTNET_BUILD)/installed/trigex
	@echo $(NUGET_PACKAGE)

test-dotnet: dotnet $(BUILD)/trigex
	@.ci/install-packages mono-devel python3
	@$(DOTNET_ENV) tests/bindings/dotnet/run $(DOTNET) $(DOTNET_BUILD) $(VERSION) $(BUILD)/trigex \
	    '$(TIMELINE_CASES)' $(CASE_FILES)

lint-dotnet: dotnet-sdk dotnet-declarations
	@for folder in $(DOTNET_PROJECT) tests/bindings/dotnet tests/bench/dotnet; do \
	    $(DOTNET_ENV) $(DOTNET) format whitespace $$folder --folder --verify-no-changes || exit; done
	@$(DOTNET_ENV) $(DOTNET) build tests/bindings/dotnet $(DOTNET_FLAGS) -warnaserror -p:Lint=true \
	    --artifacts-path $(DOTNET_BUILD)/lint
