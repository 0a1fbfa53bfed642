/* Carries out the commands of run_cases.py. It needs only libc, so it runs under Wine. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <trigex/trigex.h>

enum { MAX_FIELDS = 6, MAX_EFFECTS = 64, MAX_LINE = 1 << 24 };

typedef struct session {
    tx_engine *engine;
    tx_state *state;
    tx_entity *entity;
    tx_effect effects[MAX_EFFECTS];
    size_t effect_count;
    double inputs[TX_INPUT_SLOTS];
} session;

typedef struct command {
    const char *word, *field[MAX_FIELDS];
    size_t length[MAX_FIELDS];
} command;

static void require(bool condition, const char *what)
{
    if (!condition) {
        fprintf(stderr, "case_runner: %s failed\n", what);
        exit(EXIT_FAILURE);
    }
}

static int hex_digit(char c)
{
    return c <= '9' ? c - '0' : c - 'a' + 10;
}

/* Each field is decoded over its own digits. */
static command parse(char *line)
{
    command parsed = {.word = line};
    char *at = line + strcspn(line, "\t");
    char separator = *at;
    *at = '\0';
    for (size_t i = 0; separator == '\t' && i < MAX_FIELDS; i++) {
        char *text = ++at;
        for (; *at > ' '; at += 2)
            text[parsed.length[i]++] = (char)(hex_digit(at[0]) * 16 + hex_digit(at[1]));
        separator = *at;
        text[parsed.length[i]] = '\0';
        parsed.field[i] = text;
    }
    return parsed;
}

static double number_at(const command *given, int index)
{
    double number = 0;
    require(tx_parse_number(given->field[index], given->length[index], &number), given->word);
    return number;
}

static void start(session *self)
{
    *self = (session){.engine = tx_engine_new(NULL)};
    require(self->engine, "tx_engine_new");
    self->state = tx_state_new(self->engine);
    require(self->state, "tx_state_new");
}

static void finish(session *self)
{
    tx_state_free(self->state);
    tx_engine_free(self->engine);
}

static void print_result(const tx_result *result)
{
    if (result->type == TX_NUMBER) {
        printf("number %.17g\n", result->x);
    } else if (result->type == TX_VECTOR) {
        printf("vector %.17g %.17g\n", result->x, result->y);
    } else {
        fputs("text ", stdout);
        for (size_t i = 0; i < result->length; i++)
            printf("%02x", (unsigned char)result->text[i]);
        putchar('\n');
    }
}

static void run(session *self, const command *given)
{
    tx_error error;
    tx_mode mode = number_at(given, 0) != 0 ? TX_TEMPLATE : TX_FORMULA;
    tx_program *program = tx_compile(self->engine, mode, given->field[1], given->length[1], &error);
    for (int paste = 0; paste < 2; paste++) {
        tx_vm *vm = tx_vm_new(self->engine, self->state);
        require(vm && tx_vm_set_option(vm, TX_OPTION_ALWAYS_PASTE, paste) == TX_OK, "tx_vm_new");
        memcpy(tx_vm_inputs(vm), self->inputs, sizeof self->inputs);
        tx_result result;
        if (program && tx_run(vm, program, &result, &error) == TX_OK)
            print_result(&result);
        else
            printf("error %d\n", (int)error.code);
        tx_vm_free(vm);
    }
    tx_program_free(program);
    finish(self);
    start(self);
}

static bool bind_name(session *self, const command *given, bool vector)
{
    int slot = (vector ? tx_bind_vector : tx_bind_number)(self->engine, given->field[0], NULL);
    for (int i = 0; slot >= 0 && i <= vector; i++)
        self->inputs[slot + i] = number_at(given, 1 + i);
    return slot >= 0;
}

static tx_status add_status(session *self, const command *given)
{
    require(self->effect_count < MAX_EFFECTS, "status");
    self->effects[self->effect_count++] = (tx_effect){
        (uint16_t)number_at(given, 0), (uint16_t)number_at(given, 1), (float)number_at(given, 2)};
    return tx_entity_set_effects(self->entity, self->effects, self->effect_count, NULL);
}

static bool is(const command *given, const char *word)
{
    return strcmp(given->word, word) == 0;
}

static tx_status set_variable(tx_state *state, const command *given)
{
    tx_store store = (tx_store)number_at(given, 0);
    const char *const *field = given->field;
    if (is(given, "set"))
        return tx_set(state, store, field[1], field[2], given->length[2], NULL);
    if (is(given, "empty"))
        return tx_set_empty(state, store, field[1], NULL);
    if (is(given, "push"))
        return tx_list_push(state, store, field[1], field[2], given->length[2], NULL);
    if (is(given, "key"))
        return tx_dict_set(state, store, field[1], field[2], field[3], given->length[3], NULL);
    if (is(given, "cell"))
        return tx_table_set(state, store, field[1], (size_t)number_at(given, 2),
                            (size_t)number_at(given, 3), field[4], given->length[4], NULL);
    return TX_ERROR_USAGE;
}

static bool set_up(session *self, const command *given)
{
    if (is(given, "number") || is(given, "vector"))
        return bind_name(self, given, is(given, "vector"));
    if (is(given, "entity")) {
        self->effect_count = 0;
        self->entity = tx_entity_add(self->state, (uint32_t)number_at(given, 0), NULL);
        return self->entity;
    }
    if (is(given, "property"))
        return tx_entity_set_text(self->entity, tx_property(given->field[0]), given->field[1],
                                  given->length[1], NULL) == TX_OK;
    if (is(given, "status"))
        return add_status(self, given) == TX_OK;
    if (is(given, "player"))
        return tx_set_player(self->state, (uint32_t)number_at(given, 0)) == TX_OK;
    return set_variable(self->state, given) == TX_OK;
}

int main(void)
{
    static char line[MAX_LINE];
    static session self;
    start(&self);
    while (fgets(line, sizeof line, stdin)) {
        command given = parse(line);
        if (is(&given, "run"))
            run(&self, &given);
        else
            require(set_up(&self, &given), given.word);
    }
    finish(&self);
    return 0;
}
