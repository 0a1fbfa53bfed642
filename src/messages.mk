CATALOGUE := src/messages/zh_CN.po
GENERATED_PAGES_CATALOGUE := $(BUILD)/generated/zh-CN.js

ifneq ($(GENERATORS),)
$(GENERATED)/catalogue.c: src/messages/tables.awk $(CATALOGUE)
	@mkdir -p $(@D)
	$(call step,AWK)awk -v language=c -f $^ >$@
endif

$(GENERATED_PAGES_CATALOGUE): src/messages/tables.awk $(CATALOGUE)
	@mkdir -p $(@D)
	$(call step,AWK)awk -v language=js -f $^ >$@
