# docs/reference.md is generated, and a test fails when it is out of date.

.PHONY: reference
reference: $(BUILD)/trigex
	$< help --markdown --state tests/cases/reference-state.json >$(BUILD)/reference.md
	mv $(BUILD)/reference.md docs/reference.md
