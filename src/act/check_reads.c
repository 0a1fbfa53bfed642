/* Checks that the captures, env values and variables that an expression reads can exist. */
#include <ctype.h>

#include "act/checker.h"
#include "act/regex.h"

static bool is_number(const char *name)
{
    return *name && name[strspn(name, "+-0123456789")] == '\0';
}

/* Of a pattern that did not compile, the text is all there is to go by. */
static bool may_have_group(act_text pattern, const char *name)
{
    char angled[ACT_MESSAGE_SIZE], quoted[ACT_MESSAGE_SIZE];
    snprintf(angled, sizeof angled, "<%s>", name);
    snprintf(quoted, sizeof quoted, "'%s'", name);
    return is_number(name) || act_contains(pattern, angled) || act_contains(pattern, quoted);
}

static void consider_special_names(act_nearest *nearest)
{
    const tx_topic *topic;
    for (size_t i = 0; (topic = tx_topic_at(TX_TOPIC_SPECIAL_NAME, i)); i++) {
        for (act_text names = act_text_of(topic->names); names.bytes;)
            act_consider(nearest, act_take_field(&names, ' '));
    }
}

static void suggest_capture(const tx_regex *regex, const char *name, char *hint, size_t size)
{
    size_t groups = regex ? tx_regex_group_count(regex) : 0;
    if (is_number(name)) {
        if (groups > 0)
            snprintf(hint, size, "it has %zu group%s", groups - 1, groups == 2 ? "" : "s");
        return;
    }
    act_nearest nearest = act_nearest_to(act_text_of(name));
    for (size_t group = 1; group < groups; group++)
        act_consider(&nearest, act_text_of(tx_regex_group_name(regex, group)));
    consider_special_names(&nearest);
    act_suggest(&nearest, hint, size);
}

static void note_capture(act_checker *checker, json_t *by_trigger, const char *name)
{
    const char *id = act_buffer_text(&checker->trigger.id).bytes;
    if (*id && !is_number(name) && !json_object_get(by_trigger, id) &&
        json_object_set_new_nocheck(by_trigger, id, json_string_nocheck(name)) != 0)
        checker->out_of_memory = true;
}

/* .NET allows only word characters in a group's name; any beyond ASCII may be one. */
static bool could_name_group(const char *name)
{
    for (const char *c = name; *c; c++) {
        if ((unsigned char)*c < 0x80 && !isalnum((unsigned char)*c) && *c != '_')
            return is_number(name);
    }
    return true;
}

static void check_capture(act_checker *checker, const char *name, act_span span)
{
    const tx_regex *regex = checker->trigger.regex;
    act_text pattern = act_buffer_text(&checker->trigger.pattern);
    if (regex ? act_regex_has_group(regex, name)
              : pattern.length > 0 && may_have_group(pattern, name)) {
        note_capture(checker, checker->trigger_captures, name);
        if (checker->element->part != ACT_COMPARISON)
            note_capture(checker, checker->action_captures, name);
        return;
    }
    char message[ACT_MESSAGE_SIZE], hint[ACT_MESSAGE_SIZE] = "";
    bool is_sure = name[0] == '_' || !could_name_group(name);
    const char *complaint = name[0] == '_'       ? "unknown special name"
                            : is_sure            ? "unknown placeholder"
                            : pattern.length > 0 ? "the trigger's regex has no group"
                                                 : "the trigger has no regex to capture";
    snprintf(message, sizeof message, "%s '%.*s'", complaint, ACT_QUOTE(act_text_of(name)));
    suggest_capture(regex, name, hint, sizeof hint);
    act_add_finding(
        checker, (act_remark){.severity = is_sure ? ACT_ERROR : ACT_WARNING,
                              .code = is_sure ? tx_status_name(TX_ERROR_NAME) : "missing-capture",
                              .message = message,
                              .hint = hint,
                              .span = span});
}

/* Defined values have been pasted by now, all but those that go round in a circle. */
static void check_env(act_checker *checker, const char *name, act_span span)
{
    act_nearest nearest = act_nearest_to(act_text_of(name));
    act_env_consider(checker->env, &nearest);
    if (nearest.distance == 0)
        return;
    char message[ACT_MESSAGE_SIZE], hint[ACT_MESSAGE_SIZE] = "";
    snprintf(message, sizeof message, "no folder around the trigger defines '%.*s'",
             ACT_QUOTE(act_text_of(name)));
    act_suggest(&nearest, hint, sizeof hint);
    act_add_finding(checker, (act_remark){.severity = ACT_WARNING,
                                          .code = "missing-env",
                                          .message = message,
                                          .hint = hint,
                                          .span = span});
}

static void check_variable(act_checker *checker, tx_store store, const char *name, act_span span)
{
    if (act_variables_may_have(checker->variables, store, name))
        return;
    char message[ACT_MESSAGE_SIZE];
    snprintf(message, sizeof message, "the %s '%.*s' is read but never set", act_store_name(store),
             ACT_QUOTE(act_text_of(name)));
    if (json_object_get(checker->suspected, message))
        return;
    if (json_object_set_new_nocheck(checker->suspected, message, json_null()) != 0)
        checker->out_of_memory = true;
    act_add_finding(checker, (act_remark){.severity = ACT_WARNING,
                                          .code = "unset-variable",
                                          .message = message,
                                          .span = span,
                                          .proviso = ACT_UNLESS_SET,
                                          .subject = name,
                                          .store = store});
}

void act_check_read(act_checker *checker, tx_store store, const char *name, act_span span)
{
    if (store == TX_CAPTURES)
        check_capture(checker, name, span);
    else if (store == TX_ENV)
        check_env(checker, name, span);
    else if (store != TX_SPECIALS)
        check_variable(checker, store, name, span);
}
