/* What the fuzz targets share. Each *_fuzz.c is one libFuzzer program, run from the top folder. */
#ifndef TRIGEX_FUZZ_TARGET_H
#define TRIGEX_FUZZ_TARGET_H

#include <stdio.h>

#include "support/generate_trial.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Aborts unless it holds, which makes libFuzzer keep the input. */
#define require(condition) ((condition) ? (void)0 : give_up(#condition, __FILE__, __LINE__))
_Noreturn void give_up(const char *what, const char *file, int line);

bool is_utf8(const char *text, size_t length);
bool is_utf8_string(const char *text);

/* It is opened at the first call, and lasts for the process. */
trial *shared_trial(void);

/* Puts a sample through every function that takes an expression or a program, and checks that all
 * text that comes back is UTF-8 and all spans lie in the source. */
void exercise_sample(tx_mode mode, const uint8_t *data, size_t size);

/* For LLVMFuzzerCustomMutator: libFuzzer's own mutations, and now and then a fresh sample. */
size_t mutate_sample(tx_mode mode, uint8_t *data, size_t size, size_t room, unsigned seed);

#endif
