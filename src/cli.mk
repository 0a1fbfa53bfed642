# make reference   writes docs/reference.md; a test fails when that is out of date

.PHONY: reference
reference: $(BUILD)/trigex
	$< help --markdown --state examples/state.json >$(BUILD)/reference.md
	mv $(BUILD)/reference.md docs/reference.md
