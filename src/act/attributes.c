#include "act/attributes.h"

/* Actions keep the attributes of types and operations that they once had, so every row of the
 * tables below says when it applies. In a list of operations, "-" is the default, which exports
 * leave out; NULL is any. */

static const struct {
    const char *type, *attribute;
} operation_attributes[] = {
    {"Variable", "VariableOp"},         {"ListVariable", "ListVariableOp"},
    {"DictVariable", "DictVariableOp"}, {"TableVariable", "TableVariableOp"},
    {"Trigger", "TriggerOp"},           {"Aura", "AuraOp"},
    {"TextAura", "TextAuraOp"},         {"KeyPress", "KeypressType"},
    {"DiskFile", "DiskFileOp"},         {"ObsControl", "OBSControlType"},
};

#define SHOWS "- ActivateAura"
#define PLACEMENT(aura) \
    aura "XIniExpression " aura "YIniExpression " aura "WIniExpression " aura \
         "HIniExpression " aura "OIniExpression " aura "XTickExpression " aura \
         "YTickExpression " aura "WTickExpression " aura "HTickExpression " aura \
         "OTickExpression " aura "TTLTickExpression"
#define LIST_INDEXING \
    "Insert Set SetAll Remove PopFirst PopLast PopToListInsert PopToListSet InsertList"
#define ENTITY_GETTING "GetEntity GetEntityByName GetEntityById"

/* The first row that fits decides. */
static const struct rule {
    const char *type, *operations, *attributes;
    act_use use;
    const char *typed_by; /* an attribute that makes it a formula by being "Numeric" */
} rules[] = {
    {"UseTTS", NULL, "UseTTSTextExpression", ACT_TEMPLATE, NULL},
    {"UseTTS", NULL, "UseTTSVolumeExpression UseTTSRateExpression", ACT_FORMULA, NULL},
    {"PlaySound", NULL, "PlaySoundFileExpression", ACT_TEMPLATE, NULL},
    {"PlaySound", NULL, "PlaySoundVolumeExpression", ACT_FORMULA, NULL},
    {"SystemBeep", NULL, "SystemBeepFreqExpression SystemBeepLengthExpression", ACT_FORMULA, NULL},

    {"Aura", "DeactivateAuraRegex", "AuraName", ACT_REGEX, NULL},
    {"Aura", SHOWS " DeactivateAura", "AuraName", ACT_TEMPLATE, NULL},
    {"Aura", SHOWS, "AuraImage", ACT_TEMPLATE, NULL},
    {"Aura", SHOWS, PLACEMENT("Aura"), ACT_FORMULA, NULL},
    {"TextAura", "DeactivateAuraRegex", "TextAuraName", ACT_REGEX, NULL},
    {"TextAura", SHOWS " DeactivateAura", "TextAuraName", ACT_TEMPLATE, NULL},
    {"TextAura", SHOWS, "TextAuraExpression TextAuraForeground TextAuraBackground TextAuraOutline",
     ACT_TEMPLATE, NULL},
    {"TextAura", SHOWS, PLACEMENT("TextAura"), ACT_FORMULA, NULL},

    {"Variable", "UnsetRegex UnsetRegexUniversal", "VariableName", ACT_REGEX, NULL},
    {"Variable", NULL, "VariableName", ACT_TEMPLATE, NULL},
    {"Variable", "SetNumeric Increment", "VariableExpression", ACT_FORMULA, NULL},
    {"Variable", "SetString Clipboard", "VariableExpression", ACT_TEMPLATE, NULL},
    {"Variable", "QueryJsonPath QueryJsonPathList", "VariableExpression VariableJsonTarget",
     ACT_TEMPLATE, NULL},

    {"ListVariable", "UnsetRegex", "ListVariableName", ACT_REGEX, NULL},
    {"ListVariable", NULL, "ListVariableName", ACT_TEMPLATE, NULL},
    {"ListVariable",
     "PopFirst PopLast PopToListInsert PopToListSet Build Filter Join Split Copy InsertList",
     "ListVariableTarget", ACT_TEMPLATE, NULL},
    {"ListVariable", LIST_INDEXING, "ListVariableIndex", ACT_FORMULA, NULL},
    {"ListVariable", "Filter PopToListInsert PopToListSet", "ListVariableExpression", ACT_FORMULA,
     NULL},
    {"ListVariable", "SortByKeys", "ListVariableExpression", ACT_SORT_KEYS, NULL},
    {"ListVariable", "Push Insert Set SetAll Build Join Split", "ListVariableExpression",
     ACT_TEMPLATE, "ListVariableExpressionType"},

    {"DictVariable", "UnsetRegex", "DictVariableName", ACT_REGEX, NULL},
    {"DictVariable", NULL, "DictVariableName DictVariableTarget", ACT_TEMPLATE, NULL},
    {"DictVariable", "SetAll", "DictVariableLength", ACT_FORMULA, NULL},
    {"DictVariable", "Set SetAll Remove " ENTITY_GETTING, "DictVariableKey", ACT_TEMPLATE,
     "DictVariableKeyType"},
    {"DictVariable", "Filter", "DictVariableValue", ACT_FORMULA, NULL},
    {"DictVariable", "Set SetAll Build " ENTITY_GETTING, "DictVariableValue", ACT_TEMPLATE,
     "DictVariableValueType"},

    {"TableVariable", "UnsetRegex", "TableVariableName", ACT_REGEX, NULL},
    {"TableVariable", NULL, "TableVariableName TableVariableTarget", ACT_TEMPLATE, NULL},
    {"TableVariable", "SlicesSetAll GetAllEntities", "TableVariableX TableVariableY", ACT_TEMPLATE,
     NULL},
    {"TableVariable", "SortLine", "TableVariableX TableVariableY", ACT_SORT_KEYS, NULL},
    {"TableVariable", "Set SetAll Resize SetLine InsertLine RemoveLine FilterLine",
     "TableVariableX TableVariableY", ACT_FORMULA, NULL},
    {"TableVariable", "Filter", "TableVariableExpression", ACT_FORMULA, NULL},
    {"TableVariable", "Set SetAll SlicesSetAll Build SetLine InsertLine", "TableVariableExpression",
     ACT_TEMPLATE, "TableVariableExpressionType"},

    {"KeyPress", "- SendKeys", "KeyPressExpression", ACT_TEMPLATE, NULL},
    {"KeyPress", "WindowMessage", "KeyPressCode", ACT_FORMULA, NULL},
    {"KeyPress", "WindowMessageCombo", "KeyPressCode", ACT_TEMPLATE, NULL},
    {"KeyPress", "WindowMessage WindowMessageCombo", "KeyPressProcId", ACT_FORMULA, NULL},
    {"KeyPress", "WindowMessage WindowMessageCombo", "KeyPressWindow", ACT_REGEX_TEMPLATE, NULL},
    {"WindowMessage", NULL, "WmsgTitle", ACT_REGEX_TEMPLATE, NULL},
    {"WindowMessage", NULL, "WmsgProcId WmsgCode WmsgWparam WmsgLparam", ACT_FORMULA, NULL},
    {"Mouse", NULL, "MouseX MouseY", ACT_FORMULA, NULL},

    {"Loop", NULL, "LoopInitExpression LoopIncrExpression LoopDelayExpression", ACT_FORMULA, NULL},
    {"Trigger", "- FireTrigger", "TriggerText TriggerZone", ACT_TEMPLATE, NULL},
    {"Trigger", "CancelTrigger CancelAllTrigger", "TriggerTagRegex", ACT_REGEX_TEMPLATE, NULL},
    {"Mutex", NULL, "MutexName", ACT_TEMPLATE, NULL},
    {"LogMessage", NULL, "LogMessageText", ACT_TEMPLATE, NULL},
    {"MessageBox", NULL, "MessageBoxText", ACT_TEMPLATE, NULL},
    {"NamedCallback", NULL, "NamedCallbackName", ACT_TEMPLATE, NULL},
    {"NamedCallback", NULL, "NamedCallbackParam", ACT_SCRIPT, NULL},
    {"ExecuteScript", NULL, "ExecScriptExpression", ACT_SCRIPT, NULL},
    {"ExecuteScript", NULL, "ExecScriptAssembliesExpression", ACT_TEMPLATE, NULL},
    {"GenericJson", NULL,
     "JsonEndpointExpression JsonPayloadExpression JsonHeaderExpression JsonFiringExpression "
     "JsonResultVariable",
     ACT_TEMPLATE, NULL},
    {"LaunchProcess", NULL,
     "LaunchProcessPathExpression LaunchProcessCmdlineExpression "
     "LaunchProcessWorkingDirExpression",
     ACT_TEMPLATE, NULL},
    {"DiskFile", NULL, "DiskFileOpName DiskFileOpVar", ACT_TEMPLATE, NULL},
    {"DiscordWebhook", NULL, "DiscordWebhookURL DiscordWebhookMessage", ACT_TEMPLATE, NULL},
    {"ObsControl", NULL, "OBSEndPoint OBSPassword", ACT_TEMPLATE, NULL},
    {"ObsControl", "SetScene ShowSource HideSource", "OBSSceneName", ACT_TEMPLATE, NULL},
    {"ObsControl", "ShowSource HideSource", "OBSSourceName", ACT_TEMPLATE, NULL},
    {"ObsControl", "JSONPayload", "OBSJSONPayload", ACT_TEMPLATE, NULL},
    {"LiveSplitControl", NULL, "LiveSplitCustomPayload", ACT_TEMPLATE, NULL},
};

static const struct setter {
    const char *type, *operations, *name;
    const char *persistent_by;
    tx_store store;
} setters[] = {
    {"Variable", "SetString SetNumeric Increment", "VariableName", "VariablePersist", TX_SCALARS},
    {"Variable", "QueryJsonPath", "VariableJsonTarget", "VariableTargetPersist", TX_SCALARS},
    {"Variable", "QueryJsonPathList", "VariableJsonTarget", "VariableTargetPersist", TX_LISTS},
    {"ListVariable", "Push Insert Set SetAll", "ListVariableName", "ListSourcePersist", TX_LISTS},
    {"ListVariable", "PopFirst PopLast Join", "ListVariableTarget", "ListTargetPersist",
     TX_SCALARS},
    {"ListVariable", "PopToListInsert PopToListSet Build Filter Split Copy InsertList",
     "ListVariableTarget", "ListTargetPersist", TX_LISTS},
    {"DictVariable", "Set SetAll " ENTITY_GETTING, "DictVariableName", "DictSourcePersist",
     TX_DICTS},
    {"DictVariable", "Build Filter Merge MergeHard", "DictVariableTarget", "DictTargetPersist",
     TX_DICTS},
    {"TableVariable", "Set SetAll Resize SetLine InsertLine GetAllEntities", "TableVariableName",
     "TableSourcePersist", TX_TABLES},
    {"TableVariable", "Build FilterLine Copy Append AppendH", "TableVariableTarget",
     "TableTargetPersist", TX_TABLES},
    {"TableVariable", "Filter", "TableVariableTarget", "TableTargetPersist", TX_LISTS},
    {"GenericJson", NULL, "JsonResultVariable", "JsonResultVariablePersist", TX_SCALARS},
    {"DiskFile", "- ReadIntoVariable", "DiskFileOpVar", "DiskPersist", TX_SCALARS},
    {"DiskFile", "ReadIntoListVariable", "DiskFileOpVar", "DiskPersist", TX_LISTS},
    {"DiskFile", "ReadCSVIntoTableVariable", "DiskFileOpVar", "DiskPersist", TX_TABLES},
};

static const struct {
    const char *attribute, *enabled_by;
} folder_filters[] = {
    {"ZoneFilterRegularExpression", "ZoneFilterEnabled"},
    {"EventFilterRegularExpression", "EventFilterEnabled"},
    {"FfxivZoneFilterRegularExpression", "FFXIVZoneFilterEnabled"},
};

static bool does_one_of(const act_element *action, const char *operations)
{
    if (!operations)
        return true;
    const char *type = act_action_type(action), *operation = "";
    for (size_t i = 0; i < sizeof operation_attributes / sizeof *operation_attributes; i++) {
        if (strcmp(operation_attributes[i].type, type) == 0)
            operation = act_attribute(action, operation_attributes[i].attribute);
    }
    return act_in_list(operations, *operation ? operation : "-");
}

static bool is_numeric(const act_element *element, const char *type_attribute)
{
    return strcmp(act_attribute(element, type_attribute), "Numeric") == 0;
}

static act_use use_in_action(const act_element *action, const char *attribute)
{
    if (strcmp(attribute, "ExecutionDelayExpression") == 0)
        return ACT_FORMULA;
    if (strcmp(attribute, "Tag") == 0)
        return ACT_TEMPLATE;
    const char *type = act_action_type(action);
    for (const struct rule *rule = rules; rule < rules + sizeof rules / sizeof *rules; rule++) {
        if (rule->type[0] == type[0] && strcmp(rule->type, type) == 0 &&
            act_in_list(rule->attributes, attribute) && does_one_of(action, rule->operations))
            return rule->typed_by && is_numeric(action, rule->typed_by) ? ACT_FORMULA : rule->use;
    }
    return ACT_UNUSED;
}

static act_use use_in_comparison(const act_element *comparison, const char *attribute)
{
    const char *type = act_attribute(comparison, "ConditionType");
    bool left = strcmp(attribute, "ExpressionL") == 0;
    if (!left &&
        (strcmp(attribute, "ExpressionR") != 0 || act_in_list("NumericTrue NumericFalse", type)))
        return ACT_UNUSED;
    int known = tx_comparison(type);
    if ((known >= 0 && tx_comparison_is_numeric(known)) ||
        is_numeric(comparison, left ? "ExpressionTypeL" : "ExpressionTypeR"))
        return ACT_FORMULA;
    if (left)
        return act_in_list("ListContains ListDoesNotContain", type) ? ACT_LIST_NAME : ACT_TEMPLATE;
    return act_in_list("RegexMatch RegexNotMatch", type) ? ACT_REGEX_TEMPLATE : ACT_TEMPLATE;
}

static act_use use_in_folder(const act_element *folder, const char *attribute)
{
    for (size_t i = 0; i < sizeof folder_filters / sizeof *folder_filters; i++) {
        if (strcmp(folder_filters[i].attribute, attribute) == 0 &&
            act_attribute_is_true(folder, folder_filters[i].enabled_by))
            return ACT_REGEX;
    }
    return ACT_UNUSED;
}

act_use act_use_of(const act_element *element, const char *attribute)
{
    switch (element->part) {
    case ACT_FOLDER:
        return use_in_folder(element, attribute);
    case ACT_TRIGGER:
        if (strcmp(attribute, "RefirePeriodExpression") == 0)
            return ACT_FORMULA;
        return act_in_list("MutexToCapture Tag", attribute) ? ACT_TEMPLATE : ACT_UNUSED;
    case ACT_ACTION:
        return use_in_action(element, attribute);
    case ACT_COMPARISON:
        return use_in_comparison(element, attribute);
    }
    return ACT_UNUSED;
}

const char *act_variable_set_by(const act_element *action, tx_store *store)
{
    const char *type = act_action_type(action);
    for (size_t i = 0; i < sizeof setters / sizeof *setters; i++) {
        const struct setter *setter = &setters[i];
        if (strcmp(setter->type, type) != 0 || !does_one_of(action, setter->operations))
            continue;
        *store = setter->store;
        if (act_attribute_is_true(action, setter->persistent_by))
            *store += TX_PERSISTENT_SCALARS - TX_SCALARS;
        return setter->name;
    }
    return NULL;
}
