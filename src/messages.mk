# make catalogue         brings src/messages/zh_CN.po up to date with the source
# make check-catalogue   fails if an entry is missing, untranslated, fuzzy, stale or malformed
#
# Only these two need gettext. The build itself reads the catalogue with awk.

CATALOGUE := src/messages/zh_CN.po
GENERATED_PAGES_CATALOGUE := $(BUILD)/generated/zh-CN.js

ifneq ($(GENERATORS),)
$(GENERATED)/catalogue.c: src/messages/tables.awk $(CATALOGUE)
	@mkdir -p $(@D)
	$(call step,AWK)awk -v language=c -f $^ >$@
	@awk -v language=command -f $^ >$(@D)/command_catalogue.h
endif

$(BUILD)/src/cli/language.o $(BUILD)/tests/messages/language_test.o: $(GENERATED)/catalogue.c

$(GENERATED_PAGES_CATALOGUE): src/messages/tables.awk $(CATALOGUE)
	@mkdir -p $(@D)
	$(call step,AWK)awk -v language=js -f $^ >$@

# The tests expect English, whatever the developer's own language is.
test-% coverage reference: export LANGUAGE = en

# The calls that take a message, each with the place of that argument.
MESSAGE_CALLS := _ N_ in_chinese tx_fail:3 tx_set_error:3 tx_hint:2 tx_set_hint:2 tx_needs:2 \
    tx_fail_status:3 tx_fail_at:4 tx_int_arg:3 tx_check_utf8:2 tx_reply_error:2 tx_sim_refuse:5 refuse:3 \
    refuse_as:4 expect:4 fail_shape:3 fail_mixed:3 complain fail_with:2 \
    usage_error:2 repl_fail:2 print_aside:2 refusal:2
XGETTEXT := xgettext --from-code=UTF-8 --force-po -o -
sources = $(sort $(shell find $(1) -name '$(2)' ! -path '*/node_modules/*'))

MESSAGES := $(BUILD)/messages
.PHONY: catalogue check-catalogue $(MESSAGES)/updated.po

# The help of a builtin needs no mark: it is the only kind of text there that is a whole sentence.
# xgettext warns of the other strings that it reads on the way. A format such as "%s: %s" has
# nothing to translate. An entry refers to the part of the project that uses it and not to a file,
# so that it stays the same when code moves.
$(MESSAGES)/updated.po: SHELL := bash -o pipefail
$(MESSAGES)/updated.po: export LC_ALL = C.UTF-8
$(MESSAGES)/updated.po:
	@command -v xgettext >/dev/null && command -v python3 >/dev/null || \
	    .ci/install-packages gettext python3
	@mkdir -p $(@D)
	@$(XGETTEXT) -L C $(MESSAGE_CALLS:%=-k%) $(call sources,src,*.[ch]) src/messages/unmarked.txt \
	    | msggrep -v -K -E -e '^(%[^a-z]*[a-z]+|[:= ])+$$' >$(@D)/calls.pot
	@$(XGETTEXT) -L C --extract-all $(call sources,src/builtins src/state,*.[ch]) 2>/dev/null \
	    | msggrep -K -E -e '^[^$$].* .*[^.]\.$$' >$(@D)/help.pot
	@$(XGETTEXT) -L JavaScript -k_ -kN_ $(call sources,src/web,*.js) \
	    $(call sources,src/bindings/js/src,*.ts) >$(@D)/scripts.pot
	@src/messages/page_texts.py $(call sources,src/web,*.html) >$(@D)/pages.pot
	@sed -Ei -e '0,/^msgid/{/^#:/d}' -e '/^#:/s, src/cli[^ ]*, command,g' \
	    -e '/^#:/s, src/web[^ ]*, pages,g' -e '/^#:/s, src/[^ ]*, library,g' $(@D)/*.pot
	@msgcat --sort-output $(@D)/*.pot >$(@D)/template.po
	@msgmerge --quiet --no-wrap --sort-output $(CATALOGUE) $(@D)/template.po \
	    | msgattrib --no-obsolete --no-wrap | grep -v '^"POT-Creation-Date' >$@

catalogue: $(MESSAGES)/updated.po
	cp $< $(CATALOGUE)
	@msgfmt --statistics -o /dev/null $(CATALOGUE)

check-catalogue: $(MESSAGES)/updated.po
	msgfmt --check -o /dev/null $(CATALOGUE)
	msgcmp $(CATALOGUE) $(MESSAGES)/template.po
	@diff -u $(CATALOGUE) $< || { echo "The catalogue is stale: run make catalogue." >&2; exit 1; }
