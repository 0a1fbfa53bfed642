/* One formula over many rows. The bytecode is the same, but each register is a block of rows, and
 * each instruction or two one call of a kernel. A row that fails there is run again by the plain
 * loop, which has the last word. */
#include "vm/vm.h"

/* A block of each register should stay in the first-level cache. */
enum { BLOCK = 512, MOST_BLOCKS = 512, CACHE_LINE = 64 };

/* What each block needs of one instruction, or of a pair that one kernel does. */
typedef struct stage {
    const uint32_t *at; /* the last of them */
    tx_kernel *run;     /* NULL for a call, a facing or a skip */
    uint32_t count, operands[TX_MOST_OPERANDS];
} stage;

typedef struct job {
    tx_vm *vm;
    const tx_code *code;
    const tx_kernels *kernels;
    const double *const *inputs;
    size_t input_count; /* only those that the code may read */
    double *xs, *ys;
    size_t failed;

    double *frame;          /* for single rows */
    size_t block_rows;      /* the most that any block has */
    const double **columns; /* where each register's block is, or its one value in the frame */
    double *own;            /* the VM's memory for them: the registers after the inputs first */
    stage *stages, *stages_end;
} job;

static double *own_block(const job *work, uint32_t register_number)
{
    size_t beyond_inputs = work->code->register_count - TX_FIRST_CONSTANT;
    size_t index = register_number >= TX_FIRST_CONSTANT ? register_number - TX_FIRST_CONSTANT
                                                        : beyond_inputs + register_number;
    return work->own + index * BLOCK;
}

/* The one after all the others. */
static double *spare_block(const job *work)
{
    size_t used = work->code->register_count - TX_FIRST_CONSTANT + work->code->input_count;
    return work->own + used * BLOCK;
}

/* ---- Before the first block ---- */

static bool is_uniform(const job *work, uint32_t register_number)
{
    if (register_number >= TX_FIRST_CONSTANT)
        return register_number < tx_first_pasted(work->code);
    return register_number >= work->input_count || !work->inputs[register_number];
}

/* A constant, or an input without an array, fills a block only if something needs that. */
static void spread(const job *work, uint32_t register_number)
{
    double *block = own_block(work, register_number), value = work->frame[register_number];
    if (!is_uniform(work, register_number) || work->columns[register_number] == block)
        return;
    for (size_t row = 0; row < work->block_rows; row += TX_STRIDE)
        for (size_t lane = 0; lane < TX_STRIDE; lane++)
            block[row + lane] = value;
    work->columns[register_number] = block;
}

static tx_kernel *choose_form(const job *work, const stage *planned, const tx_kernel_form *form)
{
    unsigned varying = 0;
    for (uint32_t i = 0; i < planned->count; i++)
        varying |= (unsigned)!is_uniform(work, planned->operands[i]) << i;
    while (form->uniform & varying)
        form++;
    for (uint32_t i = 0; i < planned->count; i++)
        if (!(form->uniform >> i & 1))
            spread(work, planned->operands[i]);
    return form->run;
}

/* Returns the forms of the stage's kernel, after adding the next instruction to it if it can. */
static const tx_kernel_form *pair_up(const tx_kernels *kernels, stage *planned)
{
    const uint32_t *at = planned->at, *next = tx_next_instruction(at);
    tx_op op = tx_op_at(at);
    if (!tx_is_arithmetic(op) || !tx_starts_run(at) || !tx_is_arithmetic(tx_op_at(next)) ||
        (next[2] != at[1] && next[3] != at[1]))
        return kernels->by_opcode[op];
    bool is_second = next[3] == at[1];
    planned->at = next;
    planned->operands[planned->count++] = next[is_second ? 2 : 3];
    return kernels->by_pair[op - TX_OP_ADD][tx_op_at(next) - TX_OP_ADD][is_second];
}

static stage plan_stage(const job *work, const uint32_t *at)
{
    static const tx_kernel_form without_kernel = {0};
    tx_op op = tx_op_at(at);
    stage planned = {.at = at, .count = op == TX_OP_FACING ? 1 : tx_op_arity(op)};
    for (uint32_t i = 0; i < planned.count; i++)
        planned.operands[i] = at[op == TX_OP_FACING ? TX_FACING_HEADING : 2 + i];
    for (uint32_t i = 0; op == TX_OP_CALL && i < at[TX_CALL_COUNT]; i++)
        spread(work, at[TX_CALL_ARGS + i]);
    const tx_kernel_form *forms =
        (int)op < TX_LISTED_OP_COUNT ? pair_up(work->kernels, &planned) : &without_kernel;
    planned.run = choose_form(work, &planned, forms);
    return planned;
}

static void plan_stages(job *work)
{
    const uint32_t *at = tx_instructions(work->code);
    for (work->stages_end = work->stages; at; at = tx_next_instruction(work->stages_end++->at))
        *work->stages_end = plan_stage(work, at);
    if (work->code->y != TX_NO_REGISTER)
        spread(work, work->code->y);
}

/* ---- Blocks and rows ---- */

static void load_row(const job *work, size_t row)
{
    for (size_t slot = 0; slot < work->input_count; slot++)
        if (work->inputs[slot])
            work->frame[slot] = work->inputs[slot][row];
}

static void run_row(job *work, size_t row)
{
    load_row(work, row);
    tx_outcome outcome;
    bool succeeded = tx_exec_code(work->vm, work->code, work->frame, &outcome);
    work->failed += !succeeded;
    work->xs[row] = succeeded ? outcome.value.x : NAN;
    if (outcome.is_vector)
        work->ys[row] = succeeded ? outcome.value.y : NAN;
}

static void call_each_row(const job *work, const uint32_t *at, size_t rows)
{
    const tx_callee *callee = tx_callee_at(at);
    double *args = work->frame + at[TX_CALL_SCRATCH];
    double *xs = own_block(work, at[TX_CALL_X]), *ys = own_block(work, at[TX_CALL_Y]);
    for (size_t row = 0; row < rows; row++) {
        bool are_finite = true;
        for (uint32_t i = 0; i < at[TX_CALL_COUNT]; i++) {
            args[i] = work->columns[at[TX_CALL_ARGS + i]][row];
            are_finite &= isfinite(args[i]);
        }
        tx_vec2 result =
            are_finite ? tx_call_pure(callee, args, at[TX_CALL_COUNT]) : tx_vec2_make(NAN, NAN);
        xs[row] = result.x;
        ys[row] = result.y;
    }
}

/* A result that takes the place of the heading has to be computed last. */
static void run_facing(const job *work, const uint32_t *at, const double *const *heading,
                       size_t rows)
{
    bool is_sine_last = at[TX_FACING_SINE] == at[TX_FACING_HEADING];
    for (int turn = 0; turn < 2; turn++) {
        bool is_sine = turn == is_sine_last;
        work->kernels->by_opcode[is_sine ? TX_OP_SIN : TX_OP_COS]->run(
            own_block(work, at[is_sine ? TX_FACING_SINE : TX_FACING_COSINE]), heading, rows);
    }
}

static void run_stages(const job *work, double *results, size_t rows)
{
    for (const stage *next = work->stages; next < work->stages_end; next++) {
        const uint32_t *at = next->at;
        const double *operands[TX_MOST_OPERANDS];
        for (uint32_t i = 0; i < next->count; i++)
            operands[i] = work->columns[next->operands[i]];
        if (next->run)
            next->run(tx_returns(at) ? results : own_block(work, at[1]), operands, rows);
        else if (tx_op_at(at) == TX_OP_CALL)
            call_each_row(work, at, rows);
        else if (tx_op_at(at) == TX_OP_FACING)
            run_facing(work, at, operands, rows);
        else if (work->kernels->all_skip(tx_op_at(at), operands, rows))
            while (next[1].at < at + at[1])
                next++;
    }
}

static const double *pad(double *block, const double *values, size_t rows, size_t padded)
{
    for (size_t row = rows; row < padded; row++)
        block[row] = values[0];
    return memcpy(block, values, rows * sizeof *block);
}

/* The kernels work on the caller's arrays, except for a last block that is not whole strides. */
static void run_block(job *work, size_t first, size_t rows)
{
    size_t padded = (rows + TX_STRIDE - 1) / TX_STRIDE * TX_STRIDE;
    for (uint32_t slot = 0; slot < work->input_count; slot++) {
        if (!work->inputs[slot])
            continue;
        work->columns[slot] = work->inputs[slot] + first;
        if (padded != rows)
            work->columns[slot] = pad(own_block(work, slot), work->columns[slot], rows, padded);
    }
    double *xs = padded == rows ? work->xs + first : spare_block(work);
    run_stages(work, xs, padded);
    bool are_finite = work->kernels->are_finite(xs, padded);
    if (padded != rows)
        memcpy(work->xs + first, xs, rows * sizeof *xs);
    for (size_t row = 0; work->code->y != TX_NO_REGISTER && row < rows; row++)
        work->ys[first + row] = work->columns[work->code->y][row] + 0.0;
    for (size_t row = first; !are_finite && row < first + rows; row++)
        if (!isfinite(work->xs[row]))
            run_row(work, row);
}

static size_t rows_to_next_line(const double *values)
{
    return -(uintptr_t)values % CACHE_LINE / sizeof *values;
}

static bool open_blocks(job *work, size_t block_count, size_t rows)
{
    tx_vm *vm = work->vm;
    const tx_code *code = work->code;
    work->columns = tx_arena_array(&vm->run_arena, code->register_count, sizeof *work->columns);
    work->stages = tx_arena_array(&vm->run_arena, tx_most_instructions(code), sizeof *work->stages);
    if (!work->columns || !work->stages ||
        !TX_RESERVE(&vm->engine->allocator, vm->columns, vm->columns_capacity,
                    block_count * BLOCK + CACHE_LINE))
        return tx_fail_memory(vm->call.error);
    work->own = vm->columns + rows_to_next_line(vm->columns);
    work->block_rows = tx_smaller(rows, BLOCK);

    for (uint32_t slot = 0; slot < code->input_count; slot++)
        work->columns[slot] = &work->frame[slot];
    for (uint32_t number = TX_FIRST_CONSTANT; number < code->register_count; number++)
        work->columns[number] =
            is_uniform(work, number) ? &work->frame[number] : own_block(work, number);
    plan_stages(work);
    return true;
}

static bool run_rows(job *work, size_t rows)
{
    const tx_code *code = work->code;
    size_t block_count = code->register_count - TX_FIRST_CONSTANT + code->input_count + 1U;
    if (code->has_effects || block_count > MOST_BLOCKS) {
        for (size_t row = 0; row < rows; row++)
            run_row(work, row);
        return true;
    }
    if (!open_blocks(work, block_count, rows))
        return false;

    /* A vector that straddles two cache lines costs twice. A short first block aligns the results,
     * and with them the inputs if, as usual, large arrays all start alike. */
    size_t first = rows > BLOCK ? rows_to_next_line(work->xs) : 0;
    if (first > 0)
        run_block(work, 0, first);
    for (; first < rows; first += BLOCK)
        run_block(work, first, tx_smaller(rows - first, BLOCK));
    return true;
}

static bool fail_without_ys(tx_error *error)
{
    return tx_fail(error, TX_ERROR_TYPE, "the formula gives a vector, so it needs ys");
}

static bool run_code(job *work, size_t rows)
{
    if (!(work->frame = tx_open_frame(work->vm, work->code)))
        return false;
    if (work->code->y != TX_NO_REGISTER && !work->ys)
        return fail_without_ys(work->vm->call.error);
    work->input_count = tx_smaller(work->input_count, work->code->input_count);
    return run_rows(work, rows);
}

/* Placeholders are pasted once, and become constants. */
static const tx_code *code_for(tx_vm *vm, const tx_program *program)
{
    if (program->mode != TX_FORMULA)
        return tx_fail(vm->call.error, TX_ERROR_TYPE, "only a formula can run over columns"), NULL;
    if (!program->plan)
        return program->code;
    tx_str text;
    tx_tokens tokens;
    tx_compiler compiler = {
        .scope = &vm->scope, .arena = &vm->formula_arena, .error = vm->call.error};
    if (!tx_exec_text(vm, program, &text))
        return NULL;
    bool is_built = tx_tokenize_text(vm, text, &tokens) &&
                    tx_build_graph(&compiler, text, &tokens) && !tx_folds_to_failure(&compiler);
    const tx_code *code = is_built ? tx_emit_formula(&compiler) : NULL;
    if (!code)
        tx_blame_pasted(vm, text, tx_whole_source(program));
    return code;
}

/* A placeholder that reads an input, as ${n:x} does, gives each row a text of its own, so each row
 * takes a whole run. One that meets a limit ends the call, since the others might take as long. */
static tx_status paste_each_row(job *work, const tx_program *program, size_t rows, tx_error *error)
{
    bool gives_vectors = false;
    work->frame = work->vm->machine.frame;
    for (size_t row = 0; row < rows; row++) {
        tx_result result;
        load_row(work, row);
        tx_status status = tx_run(work->vm, program, &result, error);
        if (status == TX_ERROR_LIMIT || status == TX_ERROR_MEMORY)
            return status;
        work->failed += status != TX_OK;
        work->xs[row] = status == TX_OK ? result.x : NAN;
        if (status != TX_OK || result.type != TX_VECTOR)
            continue;
        if (!work->ys)
            return fail_without_ys(error), TX_ERROR_TYPE;
        for (size_t each = 0; !gives_vectors && each < rows; each++)
            work->ys[each] = NAN;
        gives_vectors = true;
        work->ys[row] = result.y;
    }
    return TX_OK;
}

static tx_status run_job(job *work, const tx_program *program, size_t rows, tx_error *error)
{
    tx_vm *vm = work->vm;
    tx_status status = tx_begin_run(vm, program, error);
    if (status != TX_OK)
        return status;
    vm->has_read_inputs = false;
    work->code = code_for(vm, program);
    if (!vm->has_read_inputs)
        return tx_end_run(vm, work->code && run_code(work, rows));
    tx_end_run(vm, true);
    return paste_each_row(work, program, rows, error);
}

tx_status tx_run_columns(tx_vm *vm, const tx_program *program, const double *const *inputs,
                         size_t input_count, size_t rows, double *xs, double *ys, size_t *failed,
                         tx_error *error)
{
    job work = {.vm = vm,
                .kernels = tx_kernels_for(vm->simd),
                .inputs = inputs,
                .input_count = inputs ? tx_smaller(input_count, TX_INPUT_SLOTS) : 0,
                .xs = xs,
                .ys = ys};

    /* Single rows write to the inputs, which the host expects to find as it left them. */
    double kept[TX_INPUT_SLOTS];
    size_t size = work.input_count * sizeof *kept;
    memcpy(kept, vm->machine.frame, size);
    tx_status status = run_job(&work, program, rows, error);
    memcpy(vm->machine.frame, kept, size);
    if (failed)
        *failed = work.failed;
    return status;
}
