# Compiler flags for single files of the formula VM.

# Code with these instructions is entered only after a look at what the processor has.
ifneq ($(filter x86_64%,$(shell $(CC) -dumpmachine)),)
$(BUILD)/src/bytecode/%_avx2.o: FILE_CFLAGS += -mavx2 -mfma
$(BUILD)/src/bytecode/%_avx512.o: FILE_CFLAGS += -mavx512f -mavx512dq -mfma -mprefer-vector-width=512
endif

$(BUILD)/src/bytecode/kernels.o $(BUILD)/src/bytecode/kernels_%.o: FILE_CFLAGS += -ftree-vectorize

# A link fills a line or two of the instruction cache, and should not straddle one more.
$(BUILD)/src/bytecode/machine.o $(BUILD)/src/bytecode/links_%.o $(BUILD)/src/vm/formulas.o: \
    FILE_CFLAGS += -falign-functions=64
