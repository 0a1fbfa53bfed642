/* Bytecode as text. */
#include "base/utf8.h"
#include "template/program.h"

typedef struct printer {
    const tx_program *program;
    tx_line_fn *write;
    void *user;
    char line[400];
    size_t length;
} printer;

/* What does not fit on the line is left out. */
static void put_text(printer *out, tx_str text)
{
    out->length += tx_copy_cut(out->line + out->length, sizeof out->line - out->length, text);
}

static void put(printer *out, const char *text)
{
    put_text(out, tx_str_of(text));
}

static void put_number(printer *out, const char *prefix, double number)
{
    char digits[TX_NUMBER_SIZE];
    put(out, prefix);
    put_text(out, (tx_str){digits, tx_format_number(number, digits)});
}

static void put_quoted(printer *out, tx_str text)
{
    put(out, "\"");
    put_text(out, (tx_str){text.data, (size_t)tx_quoted_length(text)});
    put(out, (size_t)tx_quoted_length(text) < text.length ? "…\"" : "\"");
}

static void pad_to(printer *out, size_t column)
{
    do
        put(out, " ");
    while (out->length < column);
}

static void end_line(printer *out)
{
    out->line[tx_utf8_mend(out->line, out->length)] = '\0';
    for (char *c = out->line; *c; c++)
        *c = (char)(*c == '\n' || *c == '\r' ? ' ' : *c);
    out->write(out->user, out->line);
    out->length = 0;
}

/* ---- Formulas ---- */

static void put_input(printer *out, uint32_t slot)
{
    const tx_scope *scope = &out->program->scope;
    for (size_t i = 0; i < tx_bindings_in(scope); i++) {
        const tx_binding *binding = &scope->engine->bindings[i];
        if (binding->function || slot < binding->slot || slot > binding->slot + binding->is_vector)
            continue;
        put_text(out, binding->name);
        put(out, !binding->is_vector ? "" : slot == binding->slot ? ".x" : ".y");
    }
}

static void put_register(printer *out, const tx_code *code, uint32_t number)
{
    if (number < TX_FIRST_CONSTANT)
        put_input(out, number);
    else if (number < tx_first_pasted(code))
        put_number(out, "", code->constants[number - TX_FIRST_CONSTANT]);
    else
        put_number(out, "r", number - tx_first_pasted(code));
}

static void put_registers(printer *out, const tx_code *code, const uint32_t *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        put(out, i > 0 ? ", " : "");
        put_register(out, code, numbers[i]);
    }
}

static tx_str callee_name(const tx_scope *scope, const tx_callee *callee)
{
    for (size_t i = 0; i < tx_bindings_in(scope); i++) {
        const tx_binding *binding = &scope->engine->bindings[i];
        if (binding->function && &binding->function->row.callee == callee)
            return binding->name;
    }
    const tx_function *function;
    for (size_t i = 0; (function = tx_function_at(i)) != NULL; i++)
        if (&function->callee == callee)
            return tx_first_name(function->topic.names);
    return tx_str_of(callee->name);
}

static void put_instruction(printer *out, const tx_code *code, const uint32_t *at, size_t indent)
{
#define AS_NAME(name, arity, value) [TX_OP_##name] = #name,
    static const char *const names[] = {[TX_OP_FACING] = "FACING",
                                        [TX_OP_CALL] = "CALL",
                                        TX_OPCODES(AS_NAME) TX_SKIP_OPCODES(AS_NAME)};
    tx_op op = tx_op_at(at);
    bool is_skip = tx_is_skip(op);
    bool gives_two = op == TX_OP_FACING || (op == TX_OP_CALL && tx_callee_at(at)->vector);
    if (indent > 0)
        pad_to(out, indent);
    if (tx_returns(at))
        put(out, "return");
    else if (!is_skip)
        put_registers(out, code, at + 1, gives_two ? 2 : 1);
    pad_to(out, indent + 8);
    put(out, names[op]);
    pad_to(out, indent + 24);
    if (op == TX_OP_CALL) {
        put_text(out, callee_name(&out->program->scope, tx_callee_at(at)));
        put(out, ": ");
        put_registers(out, code, at + TX_CALL_ARGS, at[TX_CALL_COUNT]);
    } else if (op == TX_OP_FACING) {
        put_register(out, code, at[TX_FACING_HEADING]);
    } else {
        put_registers(out, code, at + 2, tx_op_arity(op));
    }
    if (is_skip) {
        size_t count = 0;
        for (const uint32_t *next = at; (next = tx_next_instruction(next)) < at + at[1];)
            count++;
        put_number(out, "; the next ", (double)count);
    }
    if (tx_returns(at) && code->y != TX_NO_REGISTER) {
        put(out, "; y is ");
        put_register(out, code, code->y);
    }
    end_line(out);
}

static void print_code(printer *out, const tx_code *code, size_t indent)
{
    for (const uint32_t *at = tx_instructions(code); at; at = tx_next_instruction(at))
        put_instruction(out, code, at, indent);
}

/* ---- Templates ---- */

static void put_piece(printer *out, const tx_operand *piece)
{
    if (piece->kind == TX_OPERAND_REGISTER)
        put_number(out, "t", piece->step);
    else if (piece->constant.traits & TX_IS_NUMBER && piece->constant.length == 0)
        put_number(out, "", piece->constant.number);
    else
        put_quoted(out, tx_value_text(&piece->constant));
}

static void put_operand(printer *out, const tx_operand *operand)
{
    if (operand->kind == TX_OPERAND_FORMULA) {
        put(out, operand->site->formula.code ? "<formula>" : "<formula, pasted at every run>");
    } else if (operand->kind != TX_OPERAND_JOIN) {
        put_piece(out, operand);
    } else {
        for (size_t i = 0; i < operand->piece_count; i++) {
            put(out, i > 0 ? " " : "");
            put_piece(out, &operand->pieces[i]);
        }
    }
}

static void put_hole(printer *out, const tx_site *site, uint32_t hole)
{
    if (site->operands)
        put_operand(out, &site->operands[hole]);
    else
        put_number(out, "t", hole);
}

static void print_site(printer *out, const tx_operand *operand)
{
    static const char *const shapes[] = {
        [TX_SHAPE_NUMBER] = "number",        [TX_SHAPE_UNSIGNED] = "unsigned",
        [TX_SHAPE_PRINTED] = "printed",      [TX_SHAPE_PAIR] = "pair",
        [TX_SHAPE_NUMBER_OR_WORD] = "maybe", [TX_SHAPE_SAME_AS_WORD] = "same",
        [TX_SHAPE_SAME_AS_HOLE] = "same",    [TX_SHAPE_RAW] = "raw",
    };
    if (operand->kind != TX_OPERAND_FORMULA || !operand->site->formula.code)
        return;
    const tx_site *site = operand->site;
    for (size_t i = 0, number = 0; i < site->formula.load_count; i++) {
        const tx_load *load = &site->formula.loads[i];
        pad_to(out, 6);
        put_number(out, "r", (double)number);
        number += tx_load_width(load);
        pad_to(out, 14);
        put(out, "LOAD ");
        put(out, shapes[load->shape]);
        pad_to(out, 30);
        put_hole(out, site, load->hole);
        put(out, load->shape == TX_SHAPE_SAME_AS_WORD || load->shape == TX_SHAPE_SAME_AS_HOLE ? ", "
                                                                                              : "");
        if (load->shape == TX_SHAPE_SAME_AS_WORD)
            put_quoted(out, load->word);
        if (load->shape == TX_SHAPE_SAME_AS_HOLE)
            put_hole(out, site, load->other_hole);
        end_line(out);
    }
    print_code(out, site->formula.code, 6);
}

static void put_invocation(printer *out, const tx_invocation *invocation)
{
    const char *names = invocation->method ? invocation->method->topic.names : NULL;
    put(out, " ");
    put_text(out, names ? tx_first_name(names) : TX_STR(""));
    put(out, "(");
    for (size_t i = 0; i < invocation->count; i++) {
        put(out, i > 0 ? ", " : "");
        put_operand(out, &invocation->args[i]);
    }
    put(out, invocation->is_prepared ? ") prepared" : ")");
}

static void print_step(printer *out, const tx_step *step, size_t index, bool is_root)
{
#define AS_STEP_NAME(name) #name,
    static const char *const names[] = {TX_STEP_OPS(AS_STEP_NAME)};
    if (is_root)
        put(out, "return");
    else
        put_number(out, "t", (double)index);
    pad_to(out, 8);
    put(out, names[step->op]);
    pad_to(out, 20);
    if (step->op >= TX_STEP_PASTE || step->op <= TX_STEP_EXISTS) {
        put_quoted(out, tx_str_in(out->program->source, step->span));
        end_line(out);
        return;
    }
    put_operand(out, &step->subject);
    for (size_t i = 0; i < step->invocation_count; i++)
        put_invocation(out, &step->invocations[i]);
    end_line(out);
    print_site(out, &step->subject);
    for (size_t i = 0; i < step->invocation_count; i++)
        for (size_t arg = 0; arg < step->invocations[i].count; arg++)
            print_site(out, &step->invocations[i].args[arg]);
}

void tx_disassemble(const tx_program *program, tx_line_fn *write, void *user)
{
    printer out = {.program = program, .write = write, .user = user};
    if (!program->plan)
        print_code(&out, program->code, 0);
    for (size_t i = 0; program->plan && i < program->plan->step_count; i++)
        print_step(&out, &program->plan->steps[i], i, i + 1 == program->plan->step_count);
}
