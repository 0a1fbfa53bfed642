/* The sets of formulas that are timed: drawn at random, taken from real packs, or read from a file.
 */
#include <ctype.h>
#include <jansson.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bench.h"
#include "support/random.h"

enum { DRAWN_COUNT = 300, SAMPLE_ROWS = 2048, LONGEST_SOURCE = 1000 };

static bool is_letter(char c)
{
    return isalnum((unsigned char)c) || (unsigned char)c > 127;
}

char *to_placeholders(const char *source, unsigned *uses)
{
    char *text = must(malloc(4 * strlen(source) + 1)), *end = text;
    *uses = 0;
    for (const char *at = source; *at; at++) {
        const char *name = strchr(INPUT_NAMES, *at);
        if (name && !is_letter(at[1]) && (at == source || !is_letter(at[-1]))) {
            *uses |= 1U << strcspn(INPUT_NAMES, (char[]){*name, '\0'});
            end += sprintf(end, "${%c}", *name);
        } else {
            *end++ = *at;
        }
    }
    *end = '\0';
    return text;
}

typedef struct collector {
    formula_set set;
    tx_engine *engine;
    tx_vm *vm;
    table sample;
    uint64_t seed;
} collector;

static collector start_collecting(const char *name, uint64_t seed)
{
    collector self = {{.name = name}, new_engine(), .sample = random_table(SAMPLE_ROWS), seed};
    self.vm = must(tx_vm_new(self.engine, NULL));
    return self;
}

static formula_set finish_collecting(collector *self)
{
    tx_vm_free(self->vm);
    tx_engine_free(self->engine);
    free_table(&self->sample);
    return self->set;
}

/* Fills the sample's results. False if the formula fails on any row. */
static bool run_on_sample(collector *self, const char *source)
{
    tx_program *program = tx_compile(self->engine, TX_FORMULA, source, TX_STRLEN, NULL);
    size_t failed = 0;
    bool ran =
        program && tx_run_columns(self->vm, program, self->sample.numbers, INPUT_COUNT, SAMPLE_ROWS,
                                  self->sample.results, NULL, &failed, NULL) == TX_OK;
    tx_program_free(program);
    return ran && failed == 0;
}

static void free_formula(formula *self)
{
    for (dialect into = TRIGEX; into < DIALECT_COUNT; into++)
        free(self->texts[into]);
}

/* Adds a formula that is new, computes something from an input, works on every row, and that the
 * peers can express. */
static void offer(collector *self, const char *source)
{
    formula_set *set = &self->set;
    for (size_t i = 0; i < set->count; i++)
        if (strcmp(set->at[i].texts[TRIGEX], source) == 0)
            return;
    formula added = {.texts = {must(strdup(source))}};
    free(to_placeholders(source, &added.uses));
    for (dialect into = EXPRTK; into < DIALECT_COUNT; into++)
        added.texts[into] = translate(self->engine, source, into);
    if (!added.uses || !added.texts[EXPRTK] || strlen(added.texts[EXPRTK]) == 1 ||
        !run_on_sample(self, source)) {
        free_formula(&added);
        return;
    }
    set->at = must(realloc(set->at, (set->count + 1) * sizeof *set->at));
    set->at[set->count++] = added;
}

void free_formulas(formula_set *set)
{
    for (size_t i = 0; i < set->count; i++)
        free_formula(&set->at[i]);
    free(set->at);
}

/* ---- Drawn at random ---- */

static bool chance(collector *self, double share)
{
    return random_between(&self->seed, 0, 1) < share;
}

/* How many of the formulas that notation.c counts have 1 operator or function, 2, and so on. */
static size_t draw_size(collector *self)
{
    static const size_t counts[] = {210, 138, 114, 52, 25, 20, 16, 15, 2, 2, 0,
                                    0,   3,   1,   0,  0,  0,  1,  1,  0, 0, 1};
    size_t total = 0, size = 0;
    for (size_t i = 0; i < TX_COUNT(counts); i++)
        total += counts[i];
    for (size_t left = random_below(&self->seed, total); left >= counts[size]; size++)
        left -= counts[size];
    return size + 1;
}

static const notation *draw_notation(collector *self, result_kind gives)
{
    const notation *drawn = NULL;
    size_t total = 0;
    for (const notation *row = notations; row->operands; row++) {
        if (row->gives != gives || row->weight == 0)
            continue;
        total += row->weight;
        drawn = random_below(&self->seed, total) < row->weight ? row : drawn;
    }
    return drawn;
}

static char *draw_input(collector *self)
{
    return must(strndup(&INPUT_NAMES[random_below(&self->seed, INPUT_COUNT)], 1));
}

/* `first` is the first operand. A threshold is one of its values, so that a test goes both ways. */
static char *draw_constant(collector *self, char kind, const char *first)
{
    static const double sectors[] = {4, 8, -4, 16}, usual[] = {1, 2, 4, 10, 100, 1000, 0.5};
    if (kind == 't' && run_on_sample(self, first))
        return number_text(rint(10 * self->sample.results[random_below(&self->seed, SAMPLE_ROWS)]) /
                           10);
    if (kind == 's')
        return number_text(sectors[random_below(&self->seed, TX_COUNT(sectors))]);
    if (kind == 'k' || kind == 'p')
        return number_text((double)(2 + random_below(&self->seed, kind == 'k' ? 7 : 2)));
    return number_text(chance(self, 0.5) ? usual[random_below(&self->seed, TX_COUNT(usual))]
                                         : (double)(1 + random_below(&self->seed, 300)) / 10);
}

/* Writes `size` operators. Most go to the first operand, as in real formulas; and an operator never
 * has only constants, which every evaluator would fold. */
// NOLINTNEXTLINE(misc-no-recursion): the size bounds the depth
static char *draw_formula(collector *self, size_t size, result_kind gives)
{
    if (size == 0)
        return draw_input(self);
    const notation *row = draw_notation(self, gives);
    size_t count = strlen(row->operands), sizes[MOST_OPERANDS] = {0};
    while (--size > 0) {
        size_t to = chance(self, 0.3) ? 0 : random_below(&self->seed, count);
        sizes[strchr("nc", row->operands[to]) ? to : 0]++;
    }
    char *operands[MOST_OPERANDS] = {0};
    size_t varying =
        strcmp(row->operands, "nn") == 0 && (sizes[1] > 0 || (sizes[0] == 0 && chance(self, 0.25)));
    for (size_t i = 0; i < count; i++) {
        char kind = row->operands[i];
        bool varies = i == varying || sizes[i] > 0 || kind == 'c' ||
                      (strchr("nt", kind) && chance(self, 0.25));
        operands[i] = varies ? draw_formula(self, sizes[i], kind == 'c' ? TEST : NUMBER)
                             : draw_constant(self, kind, operands[0]);
    }
    char *text = fill_form(row->forms[TRIGEX], operands);
    for (size_t i = 0; i < count; i++)
        free(operands[i]);
    return text;
}

static formula_set draw_formulas(uint64_t seed)
{
    collector self = start_collecting("drawn", seed);
    while (self.set.count < DRAWN_COUNT) {
        size_t size = draw_size(&self), before = self.set.count;
        for (int tries = 0; tries < 100 && self.set.count == before; tries++) {
            char *source = draw_formula(&self, size, chance(&self, 0.3) ? TEST : NUMBER);
            offer(&self, source);
            free(source);
        }
    }
    return finish_collecting(&self);
}

/* ---- From files ---- */

static formula_set read_formulas(const char *path)
{
    FILE *file = fopen(path, "r");
    if (!file)
        die("cannot read %s", path);
    collector self = start_collecting("given", 0);
    for (char line[LONGEST_SOURCE]; fgets(line, sizeof line, file);) {
        line[strcspn(line, "\r\n")] = '\0';
        const char *source = strchr(line, '\t') ? strchr(line, '\t') + 1 : line;
        size_t before = self.set.count;
        offer(&self, source);
        if (self.set.count == before)
            printf("Left out, as a repeat, a failure, or beyond the peers: %s\n", source);
    }
    fclose(file);
    return finish_collecting(&self);
}

formula_set main_formulas(const options *chosen)
{
    return chosen->formulas ? read_formulas(chosen->formulas) : draw_formulas(chosen->seed);
}

static size_t placeholder_length(const char *text)
{
    if (text[0] != '$' || text[1] != '{')
        return text[0] == '$' ? 1 + strspn(text + 1, "0123456789") : 0;
    size_t length = 1;
    for (int depth = 0; text[length] && (length == 1 || depth > 0); length++)
        depth += (text[length] == '{') - (text[length] == '}');
    return length;
}

/* Writes an input for each placeholder, and for the 0x or 0 before it. Equal placeholders get the
 * same input. */
static void replace_placeholders(const char *source, char text[LONGEST_SOURCE])
{
    const char *seen[LONGEST_SOURCE];
    size_t seen_count = 0;
    for (const char *at = source; *at;) {
        size_t prefix = strncmp(at, "0x$", 3) == 0 ? 2 : strncmp(at, "0$", 2) == 0;
        size_t length = placeholder_length(at + prefix), number = 0;
        if (length == 0) {
            *text++ = *at++;
            continue;
        }
        seen[seen_count] = at + prefix;
        while (strncmp(seen[number], at + prefix, length) != 0)
            number++;
        seen_count += number == seen_count;
        *text++ = "xyth"[number % INPUT_COUNT];
        at += prefix + length;
    }
    *text = '\0';
}

formula_set real_formulas(const options *chosen)
{
    collector self = start_collecting("real", 0);
    FILE *file = open_pack_file(chosen, "formulas");
    for (json_t *request; file && (request = json_loadf(file, JSON_DISABLE_EOF_CHECK, NULL));) {
        const char *source = json_string_value(json_object_get(request, "expr"));
        char text[LONGEST_SOURCE];
        if (source && strlen(source) < sizeof text) {
            replace_placeholders(source, text);
            offer(&self, text);
        }
        json_decref(request);
    }
    if (file)
        fclose(file);
    return finish_collecting(&self);
}
