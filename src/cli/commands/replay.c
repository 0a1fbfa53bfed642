/* trigex replay */
#include <math.h>
#include <stdlib.h>

#include "cli/fight_log.h"
#include "cli/json_text.h"
#include "cli/options.h"
#include "cli/outcome.h"
#include "cli/terminal.h"
#include "trigex/pack.h"
#include "trigex/vec2.h"

static const option on_option = {"--on", NULL, "REGEX", N_("the lines to act on, as a .NET regex")};
static const option when_option = {"--when", NULL, "FORMULA", N_("only where this is not 0")};
static const option network_option = {"--network", NULL, NULL,
                                      N_("match raw lines, not their parsed form")};
static const option explain_option = {"--explain", NULL, NULL,
                                      N_("show each matching line, its captures and every step")};
static const option *const options[] = {
    &on_option,         &when_option, &network_option, &explain_option, &me_option, &zone_option,
    &save_state_option, &at_option,   &json_option,    &state_option,   NULL};

/* Each costs a tenth of a second, and a log has a million lines. */
enum { MOST_REGEX_TIMEOUTS = 3 };

typedef struct expression {
    tx_mode mode;
    const char *source; /* NULL if it was not given */
    tx_program *program;
} expression;

typedef struct session {
    fight_log log;
    workspace space;
    const char *pattern;
    tx_regex *regex;
    expression when, text;
    bool is_network, as_json, explains;
    tx_str event; /* what the regex saw */
    size_t matches, failures, timeouts;
} session;

static tx_answer answer(void *user, const char *name, const char *index, const char *member,
                        tx_reply *reply)
{
    const session *s = user;
    if (strcmp(name, "_event") != 0)
        return tx_world_answer(s->log.world, name, index, member, reply);
    tx_reply_text(reply, s->event.data, s->event.length);
    return TX_FOUND;
}

/* ---- A line ---- */

static void report_failure(session *s, const tx_line *line, const tx_error *error,
                           const char *source)
{
    s->failures++;
    fight_log_report(&s->log, tx_line_number(line),
                     diagnostic_of_error(error, source, source ? strlen(source) : 0));
}

static void print_match(const session *s)
{
    if (s->matches > 1)
        putchar('\n');
    terminal_styled(stdout, STYLE_FAINT, _("line     "));
    terminal_write(stdout, s->event.data, s->event.length);
    putchar('\n');
    for (size_t group = 1; group < tx_regex_group_count(s->regex); group++) {
        const char *name = tx_regex_group_name(s->regex, group);
        tx_item capture;
        tx_get(s->space.state, TX_CAPTURES, name, 1, 1, &capture);
        terminal_styled(stdout, STYLE_FAINT, _("capture  "));
        terminal_puts(stdout, name);
        terminal_styled(stdout, STYLE_FAINT, "  → ");
        terminal_styled(stdout, STYLE_VALUE, capture.length > 0 ? capture.text : _("(empty)"));
        putchar('\n');
    }
}

/* The caller releases the outcome's findings. */
static bool evaluate(session *s, const tx_line *line, const expression *which, outcome *out)
{
    out->findings = NULL;
    if (s->explains)
        outcome_evaluate(out, &s->space, which->mode, which->source, true);
    else
        out->succeeded = tx_run(s->space.vm, which->program, &out->result, &out->error) == TX_OK;
    if (s->explains && !s->as_json)
        outcome_report_steps(out, &s->space, NULL);
    if (out->succeeded && which->mode == TX_FORMULA && out->result.type != TX_NUMBER)
        out->succeeded =
            tx_run_number(s->space.vm, which->program, &out->result.x, &out->error) == TX_OK;
    if (!out->succeeded)
        report_failure(s, line, &out->error, which->source);
    return out->succeeded;
}

static bool passes_condition(session *s, const tx_line *line)
{
    if (!s->when.source)
        return true;
    outcome out;
    bool passes = evaluate(s, line, &s->when, &out) && fabs(out.result.x) >= TX_TOLERANCE;
    if (out.succeeded && s->explains && !s->as_json) {
        terminal_styled(stdout, STYLE_FAINT, "--when   ");
        puts(passes ? _("true") : _("false"));
    }
    json_decref(out.findings);
    return passes;
}

static void print_text(const session *s, const tx_line *line, const outcome *out)
{
    char clock[TX_CLOCK_SIZE];
    tx_format_clock(tx_line_time(line) + tx_line_utc_offset(line), clock);
    if (!s->as_json) {
        /* Escaped in a pipe too: it keeps to a line per match, and `| grep` ends on a terminal. */
        printf("%s ", clock);
        terminal_write(stdout, out->result.text, out->result.length);
        putchar('\n');
        return;
    }
    size_t length;
    const char *timestamp = tx_line_field(line, 1, &length);
    json_write_line(stdout,
                    json_pack("{sIsssososO*}", "line", (json_int_t)tx_line_number(line), "time",
                              clock, "timestamp", json_of_bytes(timestamp, length), "value",
                              json_of_result(&out->result), "explain", out->findings));
}

/* A replayed trigger fires at its line's time, and takes none itself. */
static void fire(session *s, const tx_line *line)
{
    s->matches++;
    hide_progress(stdout);
    tx_set_time(s->space.state, TX_TIME_FIRED, tx_line_time(line));
    if (s->explains && !s->as_json)
        print_match(s);
    if (!passes_condition(s, line))
        return;
    outcome out;
    if (evaluate(s, line, &s->text, &out))
        print_text(s, line, &out);
    json_decref(out.findings);
}

static bool take_line(void *user, const tx_line *line)
{
    session *s = user;
    tx_error error;
    if (tx_world_apply(s->log.world, line, &error) != TX_OK)
        exit(complain("%s", error.message));
    if (!s->regex)
        return true;
    bool matched;
    s->event.data = (s->is_network ? tx_line_network : tx_line_parsed)(line, &s->event.length);
    if (tx_regex_match(s->regex, s->event.data, s->event.length, s->space.state, &matched,
                       &error) != TX_OK) {
        report_failure(s, line, &error, NULL);
        return ++s->timeouts < MOST_REGEX_TIMEOUTS;
    }
    if (matched)
        fire(s, line);
    return !matched || !ferror(stdout);
}

static bool is_whole_run(void *user, double time)
{
    (void)time;
    return ((const session *)user)->timeouts < MOST_REGEX_TIMEOUTS;
}

/* ---- The command ---- */

/* A shell turns Network_*.log into several operands, and the second would pass for a template. */
static bool looks_like_a_log(const char *operand)
{
    file_facts facts;
    return !strchr(operand, '$') &&
           (has_ending(operand, ".log") ||
            (strchr(operand, '.') && facts_of_path(operand, &facts) && facts.is_regular));
}

static int check_options(const session *s)
{
    const invocation *call = s->log.call;
    for (size_t i = 1; i < call->operand_count; i++)
        if (looks_like_a_log(call->operands[i]))
            return usage_error(call, "replay reads one log at a time, and '%s' looks like a second",
                               call->operands[i]);
    if (call->operand_count > 2)
        return usage_error(call, "'%s' is one word too many; put the template in quotes",
                           call->operands[2]);
    if (!s->pattern &&
        (!option_given(call, &save_state_option) || s->when.source || s->text.source))
        return usage_error(call, "say which lines to act on with --on REGEX");
    if (s->pattern && !s->text.source)
        return usage_error(call, "give a TEMPLATE to print, such as '${_event}'");
    return fight_log_check_options(call);
}

static int compile(session *s, expression *which, const char *place)
{
    static const char *const player_names[] = {"_me", "_tgt", "party[", "_ffxivplayer"};
    tx_error error;
    if (!which->source)
        return STATUS_OK;
    for (size_t i = 0; i < TX_COUNT(player_names); i++)
        s->log.needs_player |= strstr(which->source, player_names[i]) != NULL;
    which->program = tx_compile(s->space.engine, which->mode, which->source, TX_STRLEN, &error);
    return which->program ? STATUS_OK
                          : report_error(place, &error, which->source, strlen(which->source));
}

static void note_silence(const session *s)
{
    diagnose((diagnostic){SEVERITY_NOTE, .place = "trigex"},
             N_("the regex matched none of the %zu lines"), s->log.lines);
    tx_error why;
    if (tx_check_regex(s->pattern, TX_STRLEN, s->is_network, &why))
        diagnose((diagnostic){SEVERITY_NOTE, "trigex", .hint = why.hint}, "%s", why.message);
}

static int play(session *s)
{
    fight_log_start(&s->log, option_value(s->log.call, &me_option));
    tx_vm_set_host(s->space.vm, &(tx_host){.user = s, .parsed_special = answer});
    int status = fight_log_play(&s->log);
    tx_world_free(s->log.world);
    if (s->timeouts == MOST_REGEX_TIMEOUTS)
        complain(
            "gave up, as the regex is too slow; anchor it with ^, and write [^:]* for a field, not .*");
    else if (status == STATUS_OK && s->regex && s->log.lines > 0 && s->matches + s->failures == 0)
        note_silence(s);
    return status == STATUS_OK && s->failures > 0 ? STATUS_FAULT : status;
}

static int run_replay(const invocation *call)
{
    session s = {
        .log = {.call = call,
                .space = &s.space,
                .only_saves = !option_given(call, &on_option),
                .user = &s,
                .line = take_line,
                .advance = is_whole_run},
        .pattern = option_value(call, &on_option),
        .when = {TX_FORMULA, option_value(call, &when_option), NULL},
        .text = {TX_TEMPLATE, call->operand_count > 1 ? call->operands[1] : NULL, NULL},
        .is_network = option_given(call, &network_option),
        .as_json = option_given(call, &json_option),
        .explains = option_given(call, &explain_option),
    };
    int status = check_options(&s);
    if (status != STATUS_OK)
        return status;
    status = open_workspace(&s.space, call, call->operand_count);
    if (status == STATUS_OK && s.pattern &&
        !(s.regex = compile_typed_regex(&s.space, s.pattern, on_option.name)))
        status = STATUS_FAULT;
    if (status == STATUS_OK)
        status = compile(&s, &s.when, when_option.name);
    if (status == STATUS_OK)
        status = compile(&s, &s.text, NULL);
    if (status == STATUS_OK)
        status = play(&s);
    tx_program_free(s.text.program);
    tx_program_free(s.when.program);
    tx_regex_free(s.regex);
    workspace_free(&s.space);
    return status;
}

const command replay_command = {
    .name = "replay",
    .operands = "LOG --on REGEX TEMPLATE",
    .summary = N_("expand a template on each matching line of a fight log"),
    .details =
        N_("Reads an ACT network log or pasted parsed lines, and keeps the entities, the party,\n"
           "statuses and the zone current. For each line that matches, it prints the time\n"
           "and the template. With --save-state, the regex and template may be left out.\n"
           "As the LOG, - is standard input, and newest is the log that ACT wrote last.\n"),
    .examples = "  trigex replay fight.log --on ' 14:(?<id>4.{7}):' '${_entity[${id}].XY}'\n"
                "  trigex replay fight.log --at 20:15:12 --save-state moment.json\n",
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .options = options,
    .run = run_replay,
};
