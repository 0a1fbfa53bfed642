/* Walks a pack, keeping track of the folder and trigger that each attribute is in. */
#include <stdlib.h>

#include "act/checker.h"
#include "act/regex.h"

act_checker *act_checker_new(const tx_engine *engine)
{
    act_checker *checker = calloc(1, sizeof *checker);
    if (!checker)
        return NULL;
    checker->engine = engine;
    checker->variables = act_variables_new();
    checker->trigger_captures = json_object();
    checker->action_captures = json_object();
    checker->folders = json_array();
    checker->env = json_array();
    checker->suspected = json_object();
    if (checker->variables && checker->trigger_captures && checker->action_captures &&
        checker->folders && checker->env && checker->suspected)
        return checker;
    act_checker_free(checker);
    return NULL;
}

void act_checker_free(act_checker *checker)
{
    if (!checker)
        return;
    act_free_findings(checker);
    act_variables_free(checker->variables);
    json_decref(checker->trigger_captures);
    json_decref(checker->action_captures);
    json_decref(checker->folders);
    json_decref(checker->env);
    json_decref(checker->suspected);
    act_buffer_free(&checker->trigger.name);
    act_buffer_free(&checker->trigger.id);
    act_buffer_free(&checker->trigger.pattern);
    act_pasted_free(&checker->pasted);
    free(checker);
}

static void look_at(act_checker *checker, const char *attribute)
{
    checker->attribute = attribute;
    checker->attribute_line = 0;
    checker->value = act_text_of(act_attribute(checker->element, attribute));
}

static void enter_folder(act_checker *checker, const act_element *folder)
{
    json_t *name = json_string_nocheck(act_attribute(folder, "Name"));
    if (json_array_append_new(checker->folders, name) != 0 ||
        !act_env_enter(checker->env, act_attribute(folder, "RawEnvironmentVariables")))
        checker->out_of_memory = true;
}

static void leave_trigger(act_checker *checker)
{
    act_truncate(&checker->trigger.name, 0);
    act_truncate(&checker->trigger.id, 0);
    act_truncate(&checker->trigger.pattern, 0);
    tx_regex_free(checker->trigger.regex);
    checker->trigger.regex = NULL;
}

static void enter_trigger(act_checker *checker, const act_element *trigger)
{
    leave_trigger(checker); /* in case this one is wrongly inside another */
    checker->totals.triggers++;
    act_append(&checker->trigger.name, act_text_of(act_attribute(trigger, "Name")));
    act_append(&checker->trigger.id, act_text_of(act_attribute(trigger, "Id")));
    look_at(checker, "RegularExpression");
    if (act_trim(checker->value).length == 0)
        return;
    checker->totals.expressions++;
    act_append(&checker->trigger.pattern, checker->value);
    tx_error error;
    checker->trigger.regex = act_trigger_regex(checker->engine, checker->value, &error);
    if (!checker->trigger.regex)
        act_add_regex_fault(checker, &error, (act_span){error.start, error.end});
}

static void note_variable_set(act_checker *checker, const act_element *action)
{
    tx_store store;
    const char *attribute = act_variable_set_by(action, &store);
    if (!attribute)
        return;
    act_env_paste(checker->env, act_text_of(act_attribute(action, attribute)), &checker->pasted);
    if (!act_variables_add(checker->variables, store, act_buffer_text(&checker->pasted.text)))
        checker->out_of_memory = true;
}

/* A fired trigger has the captures of its own regex, matched against TriggerText. If the action
 * skips that regex, it has none at all. */
static void check_firing(act_checker *checker, const act_element *action)
{
    const char *operation = act_attribute(action, "TriggerOp");
    if (strcmp(act_action_type(action), "Trigger") != 0 ||
        (*operation && strcmp(operation, "FireTrigger") != 0))
        return;
    look_at(checker, "TriggerForce");
    bool skips_all = act_attribute_is_true(action, "TriggerForce");
    if (!skips_all && !act_contains(checker->value, "regexp"))
        return;
    bool skips_conditions = skips_all || act_contains(checker->value, "conditions");
    act_proviso proviso = skips_conditions ? ACT_IF_ACTIONS_CAPTURE : ACT_IF_TRIGGER_CAPTURES;
    act_add_finding(checker,
                    (act_remark){.severity = ACT_WARNING,
                                 .code = "skipped-regex",
                                 .message = "this skips the regex of a trigger that needs it",
                                 .span = {0, checker->value.length},
                                 .proviso = proviso,
                                 .subject = act_attribute(action, "TriggerId")});
}

static void enter(void *user, const act_element *element)
{
    act_checker *checker = user;
    if (checker->out_of_memory)
        return;
    checker->element = element;
    if (element->part == ACT_FOLDER)
        enter_folder(checker, element);
    if (element->part == ACT_TRIGGER)
        enter_trigger(checker, element);
    for (const char **attribute = element->attributes; *attribute; attribute += 2) {
        act_use use = act_use_of(element, attribute[0]);
        if (use == ACT_UNUSED || act_trim(act_text_of(attribute[1])).length == 0)
            continue;
        checker->totals.expressions++;
        look_at(checker, attribute[0]);
        act_check_value(checker, use);
    }
    if (element->part == ACT_ACTION) {
        note_variable_set(checker, element);
        check_firing(checker, element);
    }
    checker->element = NULL;
    checker->out_of_memory |= checker->pasted.text.failed || checker->trigger.name.failed ||
                              checker->trigger.id.failed || checker->trigger.pattern.failed;
}

static void leave(void *user, act_part part)
{
    act_checker *checker = user;
    if (part == ACT_TRIGGER)
        leave_trigger(checker);
    if (part == ACT_FOLDER) {
        json_array_remove(checker->folders, json_array_size(checker->folders) - 1);
        act_env_leave(checker->env);
    }
}

bool act_check_pack(act_checker *checker, FILE *file, const char *name, act_pack_fault *fault)
{
    checker->file = name;
    json_object_clear(checker->suspected);
    act_pack_visitor visitor = {.user = checker, .enter = enter, .leave = leave};
    act_pack_status status = act_read_pack(file, &visitor, fault);
    checker->incomplete |= status != ACT_PACK_READ;
    if (status == ACT_PACK_MALFORMED) {
        checker->attribute = NULL;
        checker->attribute_line = fault->line;
        checker->value = act_text_of("");
        act_add_finding(
            checker, (act_remark){.severity = ACT_ERROR, .code = "xml", .message = fault->message});
    }
    if (checker->out_of_memory)
        *fault = (act_pack_fault){.message = "out of memory"};
    return status != ACT_PACK_UNREADABLE && !checker->out_of_memory;
}
