/* The table of actions. An action keeps the attributes of every type and operation that it ever
 * had, so only this table can tell which of them count. */
#include <stdlib.h>

#include "base/number.h"
#include "pack/model.h"
#include "state/stores.h"

/* Short names for the columns and cells of the table. */
enum {
    NAME = TX_ROLE_NAME,
    TARGET = TX_ROLE_TARGET,
    INDEX = TX_ROLE_INDEX,
    VALUE = TX_ROLE_VALUE,
    KEY = TX_ROLE_KEY,
    X = TX_ROLE_X,
    Y = TX_ROLE_Y,
    Z = TX_ROLE_Z
};
enum {
    TEXT = TX_USE_TEMPLATE,
    NUMBER = TX_USE_FORMULA,
    FIXED_REGEX = TX_USE_REGEX,
    REGEX = TX_USE_REGEX_TEMPLATE,
    SORT_KEYS = TX_USE_SORT_KEYS,
    LITERAL = TX_USE_LITERAL,
    TYPED, /* text or a number, as another attribute says */
    SETS   /* text that names the variable which the operation gives a value */
};

#define ROW(names_, op_, ...) \
    { \
        .names = names_, .op = TX_DO_##op_, __VA_ARGS__ \
    }
#define READS(...) .reads = {__VA_ARGS__}
#define OPERATIONS(...) \
    .operations = (const tx_operation[]) \
    { \
        __VA_ARGS__, \
        { \
            .op = TX_DO_UNKNOWN \
        } \
    }
#define ONLY(op_, ...) OPERATIONS(ROW(NULL, op_, __VA_ARGS__))

#define UNSETTING \
    ROW("Unset", UNSET, READS([NAME] = TEXT)), ROW("UnsetAll", UNSET_ALL, READS(0)), \
        ROW("UnsetRegex", UNSET_REGEX, READS([NAME] = REGEX))

#define PLACEMENT(aura) \
    aura "XIniExpression " aura "YIniExpression " aura "WIniExpression " aura \
         "HIniExpression " aura "OIniExpression " aura "XTickExpression " aura \
         "YTickExpression " aura "WTickExpression " aura "HTickExpression " aura \
         "OTickExpression " aura "TTLTickExpression"

#define HIDING(kind) \
    ROW("DeactivateAura", HIDE_AURAS, READS([VALUE] = TEXT), kind, TX_WORD_IS_NAME), \
        ROW("DeactivateAuraRegex", HIDE_AURAS, READS([VALUE] = FIXED_REGEX), kind, \
            TX_WORD_IS_NAME), \
        ROW("DeactivateAllAura DeactivateAuraTrigger", HIDE_AURAS, READS(0), kind, \
            TX_WORD_IS_NAME)

#define OBS(names, more) \
    ROW(names, REPORT, READS(0), "obs", TX_WORD_IS_TEXT, \
        .templates = "OBSEndPoint OBSPassword " more)

typedef struct action_type {
    const char *names;
    const char *chooser; /* the attribute that names the operation */
    const char *attributes[TX_OPERATION_ROLES];
    const char *value_type, *key_type; /* the attributes that TYPED refers to */
    tx_store store;
    const char *name_persists, *target_persists;
    const tx_operation *operations; /* the first is the default, and has only one name */
} action_type;

/* clang-format off */
static const action_type types[] = {
    {"SystemBeep", NULL, {[X] = "SystemBeepFreqExpression", [Y] = "SystemBeepLengthExpression"},
     ONLY(BEEP, READS([X] = NUMBER, [Y] = NUMBER), "beep")},

    {"Placeholder", ONLY(NOTHING, READS(0))},

    {"Loop", NULL,
     {[INDEX] = "LoopInitExpression", [VALUE] = "LoopIncrExpression", [X] = "LoopDelayExpression"},
     ONLY(LOOP, READS([INDEX] = NUMBER, [VALUE] = NUMBER, [X] = NUMBER))},

    {"Mutex", "MutexOpType", {[NAME] = "MutexName"}, OPERATIONS(
     ROW("Release", RELEASE_MUTEX, READS([NAME] = TEXT)),
     ROW("Acquire", ACQUIRE_MUTEX, READS([NAME] = TEXT)))},

    {"Trigger", "TriggerOp", {[TARGET] = "TriggerId", [VALUE] = "TriggerText", [KEY] = "TriggerZone"},
     OPERATIONS(
     ROW("FireTrigger", FIRE_TRIGGER, READS([TARGET] = LITERAL, [VALUE] = TEXT, [KEY] = TEXT)),
     ROW("EnableTrigger", ENABLE_TRIGGER, READS([TARGET] = LITERAL)),
     ROW("DisableTrigger", DISABLE_TRIGGER, READS([TARGET] = LITERAL)))},
    {"Trigger", "TriggerOp", {[TARGET] = "TriggerId", [KEY] = "TriggerTagRegex"}, OPERATIONS(
     ROW("CancelTrigger", CANCEL_TRIGGER, READS([TARGET] = LITERAL, [KEY] = REGEX)),
     ROW("CancelAllTrigger", CANCEL_ALL, READS([KEY] = REGEX)))},

    {"Folder", "FolderOp", {[TARGET] = "FolderId"}, OPERATIONS(
     ROW("EnableFolder", ENABLE_FOLDER, READS([TARGET] = LITERAL)),
     ROW("DisableFolder", DISABLE_FOLDER, READS([TARGET] = LITERAL)),
     ROW("CancelFolder", CANCEL_FOLDER, READS([TARGET] = LITERAL)))},

    {"Variable", "VariableOp",
     {[NAME] = "VariableName", [TARGET] = "VariableJsonTarget", [VALUE] = "VariableExpression"},
     NULL, NULL, TX_SCALARS, "VariablePersist", "VariableTargetPersist", OPERATIONS(
     UNSETTING,
     ROW("UnsetRegexUniversal", UNSET_REGEX_UNIVERSAL, READS([NAME] = REGEX)),
     ROW("SetString", SET_SCALAR, READS([NAME] = SETS, [VALUE] = TEXT)),
     ROW("SetNumeric", SET_SCALAR, READS([NAME] = SETS, [VALUE] = NUMBER)),
     ROW("Increment", INCREMENT, READS([NAME] = SETS, [VALUE] = NUMBER)),
     ROW("Clipboard", CLIPBOARD, READS([NAME] = TEXT, [VALUE] = TEXT), "clipboard"),
     ROW("QueryJsonPath", QUERY_JSON, READS([NAME] = TEXT, [TARGET] = SETS, [VALUE] = TEXT)),
     ROW("QueryJsonPathList", QUERY_JSON_LIST,
         READS([NAME] = TEXT, [TARGET] = SETS, [VALUE] = TEXT), .target_store = TX_LISTS))},

    {"ListVariable", "ListVariableOp",
     {[NAME] = "ListVariableName", [TARGET] = "ListVariableTarget", [INDEX] = "ListVariableIndex",
      [VALUE] = "ListVariableExpression"},
     "ListVariableExpressionType", NULL, TX_LISTS, "ListSourcePersist", "ListTargetPersist",
     OPERATIONS(
     UNSETTING,
     ROW("Push", LIST_PUSH, READS([NAME] = SETS, [VALUE] = TYPED)),
     ROW("Insert", LIST_INSERT, READS([NAME] = SETS, [INDEX] = NUMBER, [VALUE] = TYPED)),
     ROW("Set", LIST_SET, READS([NAME] = SETS, [INDEX] = NUMBER, [VALUE] = TYPED)),
     ROW("SetAll", LIST_SET_ALL, READS([NAME] = SETS, [INDEX] = NUMBER, [VALUE] = TYPED)),
     ROW("Remove", LIST_REMOVE, READS([NAME] = TEXT, [INDEX] = NUMBER)),
     ROW("PopFirst", LIST_POP, READS([NAME] = TEXT, [TARGET] = SETS, [INDEX] = NUMBER),
         .target_store = TX_SCALARS),
     ROW("PopLast", LIST_POP_LAST, READS([NAME] = TEXT, [TARGET] = SETS),
         .target_store = TX_SCALARS),
     ROW("PopToListInsert", LIST_POP_TO_INSERT,
         READS([NAME] = TEXT, [TARGET] = SETS, [INDEX] = NUMBER, [VALUE] = NUMBER)),
     ROW("PopToListSet", LIST_POP_TO_SET,
         READS([NAME] = TEXT, [TARGET] = SETS, [INDEX] = NUMBER, [VALUE] = NUMBER)),
     ROW("Build", LIST_BUILD, READS([TARGET] = SETS, [VALUE] = TYPED)),
     ROW("Split", LIST_SPLIT, READS([NAME] = TEXT, [TARGET] = SETS, [VALUE] = TYPED),
         .name_store = TX_SCALARS),
     ROW("Join", LIST_JOIN, READS([NAME] = TEXT, [TARGET] = SETS, [VALUE] = TYPED),
         .target_store = TX_SCALARS),
     ROW("Filter", LIST_FILTER, READS([NAME] = TEXT, [TARGET] = SETS, [VALUE] = NUMBER)),
     ROW("Copy", LIST_COPY, READS([NAME] = TEXT, [TARGET] = SETS)),
     ROW("InsertList", LIST_INSERT_LIST, READS([NAME] = TEXT, [TARGET] = SETS, [INDEX] = NUMBER)),
     ROW("SortAlphaAsc", LIST_SORT_TEXT, READS([NAME] = TEXT)),
     ROW("SortAlphaDesc", LIST_SORT_TEXT_DOWN, READS([NAME] = TEXT)),
     ROW("SortNumericAsc", LIST_SORT_NUMBERS, READS([NAME] = TEXT)),
     ROW("SortNumericDesc", LIST_SORT_NUMBERS_DOWN, READS([NAME] = TEXT)),
     ROW("SortFfxivPartyAsc", LIST_SORT_PARTY, READS([NAME] = TEXT)),
     ROW("SortFfxivPartyDesc", LIST_SORT_PARTY_DOWN, READS([NAME] = TEXT)),
     ROW("SortByKeys", LIST_SORT_BY_KEYS, READS([NAME] = TEXT, [VALUE] = SORT_KEYS)))},

    {"DictVariable", "DictVariableOp",
     {[NAME] = "DictVariableName", [TARGET] = "DictVariableTarget", [INDEX] = "DictVariableLength",
      [VALUE] = "DictVariableValue", [KEY] = "DictVariableKey"},
     "DictVariableValueType", "DictVariableKeyType", TX_DICTS, "DictSourcePersist",
     "DictTargetPersist", OPERATIONS(
     UNSETTING,
     ROW("Set", DICT_SET, READS([NAME] = SETS, [VALUE] = TYPED, [KEY] = TYPED)),
     ROW("Remove", DICT_REMOVE, READS([NAME] = TEXT, [KEY] = TYPED)),
     ROW("Build", DICT_BUILD, READS([TARGET] = SETS, [VALUE] = TYPED)),
     ROW("SetAll", DICT_SET_ALL,
         READS([NAME] = SETS, [INDEX] = NUMBER, [VALUE] = TYPED, [KEY] = TYPED)),
     ROW("Filter", DICT_FILTER, READS([NAME] = TEXT, [TARGET] = SETS, [VALUE] = NUMBER)),
     ROW("Merge", DICT_MERGE, READS([NAME] = TEXT, [TARGET] = SETS)),
     ROW("MergeHard", DICT_MERGE_HARD, READS([NAME] = TEXT, [TARGET] = SETS)),
     ROW("GetEntity GetEntityByName GetEntityById", DICT_GET_ENTITY,
         READS([NAME] = SETS, [VALUE] = TYPED, [KEY] = TYPED)))},

    {"TableVariable", "TableVariableOp",
     {[NAME] = "TableVariableName", [TARGET] = "TableVariableTarget",
      [VALUE] = "TableVariableExpression", [X] = "TableVariableX", [Y] = "TableVariableY"},
     "TableVariableExpressionType", NULL, TX_TABLES, "TableSourcePersist", "TableTargetPersist",
     OPERATIONS(
     UNSETTING,
     ROW("Set", TABLE_SET, READS([NAME] = SETS, [VALUE] = TYPED, [X] = NUMBER, [Y] = NUMBER)),
     ROW("Resize", TABLE_RESIZE, READS([NAME] = SETS, [X] = NUMBER, [Y] = NUMBER)),
     ROW("SetAll", TABLE_SET_ALL,
         READS([NAME] = SETS, [VALUE] = TYPED, [X] = NUMBER, [Y] = NUMBER)),
     ROW("SlicesSetAll", TABLE_SET_SLICES,
         READS([NAME] = TEXT, [VALUE] = TYPED, [X] = TEXT, [Y] = TEXT)),
     ROW("Build", TABLE_BUILD, READS([TARGET] = SETS, [VALUE] = TYPED)),
     ROW("SetLine", TABLE_SET_LINE,
         READS([NAME] = SETS, [VALUE] = TYPED, [X] = NUMBER, [Y] = NUMBER)),
     ROW("InsertLine", TABLE_INSERT_LINE,
         READS([NAME] = SETS, [VALUE] = TYPED, [X] = NUMBER, [Y] = NUMBER)),
     ROW("RemoveLine", TABLE_REMOVE_LINE, READS([NAME] = TEXT, [X] = NUMBER, [Y] = NUMBER)),
     ROW("Filter", TABLE_FILTER, READS([NAME] = TEXT, [TARGET] = SETS, [VALUE] = NUMBER),
         .target_store = TX_LISTS),
     ROW("FilterLine", TABLE_FILTER_LINES,
         READS([NAME] = TEXT, [TARGET] = SETS, [X] = NUMBER, [Y] = NUMBER)),
     ROW("SortLine", TABLE_SORT_LINES, READS([NAME] = TEXT, [X] = SORT_KEYS, [Y] = SORT_KEYS)),
     ROW("Copy", TABLE_COPY, READS([NAME] = TEXT, [TARGET] = SETS)),
     ROW("Append", TABLE_APPEND, READS([NAME] = TEXT, [TARGET] = SETS)),
     ROW("AppendH", TABLE_APPEND_RIGHT, READS([NAME] = TEXT, [TARGET] = SETS)),
     ROW("GetAllEntities", TABLE_GET_ENTITIES, READS([NAME] = SETS, [X] = TEXT, [Y] = TEXT)))},

    {"UseTTS", NULL, {[VALUE] = "UseTTSTextExpression"},
     ONLY(SPEAK, READS([VALUE] = TEXT), "tts",
          .formulas = "UseTTSVolumeExpression UseTTSRateExpression")},

    {"PlaySound", NULL, {[VALUE] = "PlaySoundFileExpression"},
     ONLY(PLAY_SOUND, READS([VALUE] = TEXT), "sound", .formulas = "PlaySoundVolumeExpression")},

    {"LogMessage", NULL, {[VALUE] = "LogMessageText"},
     ONLY(LOG, READS([VALUE] = TEXT), "log", TX_WORD_IS_NAME)},

    {"TextAura", "TextAuraOp", {[NAME] = "TextAuraName", [VALUE] = "TextAuraExpression"}, OPERATIONS(
     ROW("ActivateAura", SHOW_AURA, READS([NAME] = TEXT, [VALUE] = TEXT), "text-aura",
         .templates = "TextAuraForeground TextAuraBackground TextAuraOutline",
         .formulas = PLACEMENT("TextAura")))},
    {"TextAura", "TextAuraOp", {[VALUE] = "TextAuraName"}, OPERATIONS(HIDING("text-aura-off"))},

    {"Aura", "AuraOp", {[NAME] = "AuraName", [VALUE] = "AuraImage"}, OPERATIONS(
     ROW("ActivateAura", SHOW_AURA, READS([NAME] = TEXT, [VALUE] = TEXT), "image-aura",
         .formulas = PLACEMENT("Aura")))},
    {"Aura", "AuraOp", {[VALUE] = "AuraName"}, OPERATIONS(HIDING("image-aura-off"))},

    {"NamedCallback", NULL, {[NAME] = "NamedCallbackName", [VALUE] = "NamedCallbackParam"},
     ONLY(CALLBACK, READS([NAME] = TEXT, [VALUE] = TEXT), "callback")},

    {"ExecuteScript", NULL, {[VALUE] = "ExecScriptExpression"},
     ONLY(SCRIPT, READS([VALUE] = TEXT), "script", .templates = "ExecScriptAssembliesExpression")},

    {"GenericJson", NULL,
     {[NAME] = "JsonEndpointExpression", [TARGET] = "JsonResultVariable",
      [VALUE] = "JsonPayloadExpression", [KEY] = "JsonFiringExpression"},
     .store = TX_SCALARS, .target_persists = "JsonResultVariablePersist",
     ONLY(REQUEST, READS([NAME] = TEXT, [TARGET] = SETS, [VALUE] = TEXT, [KEY] = TEXT), "http",
          .templates = "JsonHeaderExpression")},

    {"DiscordWebhook", NULL, {[NAME] = "DiscordWebhookURL", [VALUE] = "DiscordWebhookMessage"},
     ONLY(REPORT, READS([NAME] = TEXT, [VALUE] = TEXT), "discord")},

    {"MessageBox", NULL, {[VALUE] = "MessageBoxText"},
     ONLY(REPORT, READS([VALUE] = TEXT), "message-box")},

    {"KeyPress", "KeypressType", {[VALUE] = "KeyPressExpression"}, OPERATIONS(
     ROW("SendKeys", REPORT, READS([VALUE] = TEXT), "key"))},
    {"KeyPress", "KeypressType",
     {[NAME] = "KeyPressWindow", [VALUE] = "KeyPressCode", [X] = "KeyPressCode"}, OPERATIONS(
     ROW("WindowMessage", KEY_CODE, READS([NAME] = REGEX, [X] = NUMBER), "key",
         .formulas = "KeyPressProcId"),
     ROW("WindowMessageCombo", KEY_CODES, READS([NAME] = REGEX, [VALUE] = TEXT), "key",
         .formulas = "KeyPressProcId"))},

    {"Mouse", "MouseOpType", {[X] = "MouseX", [Y] = "MouseY"}, OPERATIONS(
     ROW("Move", MOUSE, READS([X] = NUMBER, [Y] = NUMBER), "mouse", TX_WORD_IS_NAME),
     ROW("LeftClick MiddleClick RightClick", MOUSE, READS([X] = NUMBER, [Y] = NUMBER), "mouse",
         TX_WORD_IS_NAME))},

    {"WindowMessage", NULL,
     {[NAME] = "WmsgTitle", [X] = "WmsgCode", [Y] = "WmsgWparam", [Z] = "WmsgLparam"},
     ONLY(WINDOW_MESSAGE, READS([NAME] = REGEX, [X] = NUMBER, [Y] = NUMBER, [Z] = NUMBER),
          "window-message", .formulas = "WmsgProcId")},

    {"LaunchProcess", NULL,
     {[NAME] = "LaunchProcessPathExpression", [VALUE] = "LaunchProcessCmdlineExpression"},
     ONLY(REPORT, READS([NAME] = TEXT, [VALUE] = TEXT), "launch",
          .templates = "LaunchProcessWorkingDirExpression")},

    {"DiskFile", "DiskFileOp", {[TARGET] = "DiskFileOpVar", [VALUE] = "DiskFileOpName"},
     .store = TX_SCALARS, .target_persists = "DiskPersist", OPERATIONS(
     ROW("ReadIntoVariable", REPORT, READS([TARGET] = SETS, [VALUE] = TEXT), "file"),
     ROW("ReadIntoListVariable", REPORT, READS([TARGET] = SETS, [VALUE] = TEXT), "file",
         .target_store = TX_LISTS),
     ROW("ReadCSVIntoTableVariable", REPORT, READS([TARGET] = SETS, [VALUE] = TEXT), "file",
         .target_store = TX_TABLES))},

    {"ObsControl", "OBSControlType", OPERATIONS(
     OBS("StartStreaming", ""),
     OBS("SetScene", "OBSSceneName"),
     OBS("ShowSource HideSource", "OBSSceneName OBSSourceName"),
     OBS("JSONPayload", "OBSJSONPayload"),
     OBS(NULL, ""))},

    {"LiveSplitControl", "LiveSplitControlType", OPERATIONS(
     ROW("StartOrSplit", REPORT, READS(0), "livesplit", TX_WORD_IS_TEXT),
     ROW(NULL, REPORT, READS(0), "livesplit", TX_WORD_IS_TEXT,
         .templates = "LiveSplitCustomPayload"))},

    {"Repository", "RepositoryOp", OPERATIONS(
     ROW("UpdateSelf", REPORT, READS(0), "repository", TX_WORD_IS_TEXT),
     ROW("UpdateRepo UpdateAll", REPORT, READS(0), "repository", TX_WORD_IS_TEXT))},

    {"ActInteraction EndEncounter", "ActOpType", OPERATIONS(
     ROW("SetCombatState", ACT, READS(0), "act", TX_WORD_IS_NAME),
     ROW("LogAllNetwork UseDeucalion", ACT, READS(0), "act", TX_WORD_IS_NAME))},
};
/* clang-format on */

/* An absent attribute chooses the first of the list. */
static bool is_chosen(const char *names, const tx_pack_field *chooser)
{
    return !names || !chooser || tx_position_in(names, tx_field_text(chooser)) >= 0;
}

/* A type has several rows where its operations read different attributes in one role. */
static const action_type *find_operation(tx_action *action)
{
    tx_pack_field *type_name = tx_field_named(&action->element, "ActionType"), *culprit = type_name;
    for (const action_type *type = types; type < types + TX_COUNT(types); type++) {
        if (!is_chosen(type->names, type_name))
            continue;
        culprit = tx_field_named(&action->element, type->chooser);
        for (action->operation = type->operations; action->operation->op; action->operation++)
            if (is_chosen(action->operation->names, culprit))
                return type;
    }
    static const tx_operation unknown = {.op = TX_DO_UNKNOWN};
    action->operation = &unknown;
    if (culprit)
        culprit->is_unknown = true;
    return NULL;
}

void tx_consider_actions(tx_suggestion *nearest, const char *attribute)
{
    for (const action_type *type = types; type < types + TX_COUNT(types); type++) {
        if (strcmp(attribute, "ActionType") == 0)
            tx_consider_names(nearest, type->names);
        if (!type->chooser || strcmp(attribute, type->chooser) != 0)
            continue;
        for (const tx_operation *operation = type->operations; operation->names; operation++)
            tx_consider_names(nearest, operation->names);
    }
}

/* The types' own attributes are in the table. These are the rest that the reader looks for,
 * and RepositoryId, which would be taken for a misspelt RepositoryOp. */
static const char *const general_attributes[] = {
    [TX_PART_FOLDER] = "Enabled Name Id RawEnvironmentVariables ZoneFilterEnabled "
                       "ZoneFilterRegularExpression FFXIVZoneFilterEnabled "
                       "FfxivZoneFilterRegularExpression EventFilterEnabled "
                       "EventFilterRegularExpression FFXIVJobFilterEnabled FFXIVJobFilter",
    [TX_PART_TRIGGER] = "Enabled Name Id RegularExpression Source Sequential Scheduling Tag "
                        "MutexToCapture PeriodRefire RefirePeriodExpression PrevActions "
                        "PrevActionsRefire AllowRefire RefireDelayed RefireDelayExpression",
    [TX_PART_ACTION] = "Enabled ActionType OrderNumber ExecutionDelayExpression Tag "
                       "RefireInterrupt RefireRequeue TriggerForce TriggerZoneType ActOpBoolParam "
                       "LogProcess LogMessageTarget LogLevel RepositoryId",
    [TX_PART_GROUP] = "Enabled Grouping",
    [TX_PART_COMPARISON] = ("Enabled ConditionType ExpressionL ExpressionR ExpressionTypeL "
                            "ExpressionTypeR Op TypeL TypeR L R")};

static void consider_if_any(tx_suggestion *nearest, const char *const *lists, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (lists[i])
            tx_consider_names(nearest, lists[i]);
}

void tx_consider_attributes(tx_suggestion *nearest, tx_part_kind kind)
{
    tx_consider_names(nearest, general_attributes[kind]);
    for (size_t i = 0; kind == TX_PART_ACTION && i < TX_COUNT(types); i++) {
        const action_type *type = &types[i];
        const char *settings[] = {type->chooser, type->value_type, type->key_type,
                                  type->name_persists, type->target_persists};
        consider_if_any(nearest, settings, TX_COUNT(settings));
        consider_if_any(nearest, type->attributes, TX_OPERATION_ROLES);
        for (const tx_operation *each = type->operations; each->op; each++)
            consider_if_any(nearest, (const char *[]){each->templates, each->formulas}, 2);
    }
}

static void give_roles(tx_action *action, const action_type *type)
{
    tx_element *element = &action->element;
    for (int role = 0; role < TX_OPERATION_ROLES; role++) {
        int use = action->operation->reads[role];
        if (use == SETS) {
            action->sets = tx_field_named(element, type->attributes[role]);
            use = TEXT;
        } else if (use == TYPED) {
            const char *typed_by = role == KEY ? type->key_type : type->value_type;
            use = tx_choice(element, typed_by, "String Numeric") ? NUMBER : TEXT;
        }
        action->numbers |= (unsigned)(use == NUMBER) << role;
        if (use != TX_USE_NONE)
            tx_give_role(element, type->attributes[role], (tx_field_role)role, (tx_use)use);
    }
    const char *templates = action->operation->templates, *formulas = action->operation->formulas;
    for (tx_pack_field *field = element->fields; field < element->fields + element->field_count;
         field++) {
        if (templates && tx_position_in(templates, tx_str_of(field->attribute.name)) >= 0)
            field->attribute.use = TX_USE_TEMPLATE;
        if (formulas && tx_position_in(formulas, tx_str_of(field->attribute.name)) >= 0)
            field->attribute.use = TX_USE_FORMULA;
    }
}

static tx_store store_of(const tx_action *action, tx_store store, const char *persists)
{
    bool is_persistent = tx_flag(&action->element, persists, false);
    return is_persistent ? tx_variable_store(tx_stores[store].kind, true) : store;
}

static const char *text_or(const tx_action *action, const char *name, const char *by_default)
{
    const tx_pack_field *field = tx_field_named(&action->element, name);
    return field ? field->attribute.value : by_default;
}

/* Triggernometry does not trim the words, so one after a space counts for nothing. */
static unsigned read_force(tx_str words)
{
    static const char *const flags[] = {"regexp", "conditions", "refire", "parent", "active"};
    unsigned force = 0;
    while (words.length > 0) {
        tx_str word = tx_take_until(&words, ',');
        bool truth;
        if (tx_read_truth(word, &truth))
            return truth ? TX_FORCE_ALL : 0;
        for (unsigned i = 0; i < TX_COUNT(flags); i++)
            force |= (unsigned)tx_str_equal_nocase(word, tx_str_of(flags[i])) << i;
    }
    return force;
}

static void read_settings(tx_action *action)
{
    tx_element *element = &action->element;
    if (action->op == TX_DO_FIRE_TRIGGER) {
        action->force = read_force(tx_text_named(element, "TriggerForce"));
        action->zone_is_id = tx_choice(element, "TriggerZoneType", "ZoneName ZoneIdFFXIV");
    } else if (action->op == TX_DO_ACT) {
        action->act_flag = tx_flag(element, "ActOpBoolParam", false);
    } else if (action->op == TX_DO_LOG) {
        action->is_message = tx_flag(element, "LogProcess", false);
        action->message_source =
            (tx_source)tx_choice(element, "LogMessageTarget", "Log NetworkFFXIV ACT Endpoint");
        action->word = action->is_message ? text_or(action, "LogMessageTarget", "Log")
                                          : text_or(action, "LogLevel", "Error");
    }
}

void tx_resolve_action(tx_action *action)
{
    tx_element *element = &action->element;
    element->part.name = text_or(action, "ActionType", types[0].names);
    tx_give_role(element, "ExecutionDelayExpression", TX_ROLE_DELAY, TX_USE_FORMULA);
    tx_give_role(element, "Tag", TX_ROLE_TAG, TX_USE_TEMPLATE);
    action->refire_interrupts = tx_flag(element, "RefireInterrupt", false);
    action->refire_requeues = tx_flag(element, "RefireRequeue", true);
    action->order = strtol(text_or(action, "OrderNumber", "0"), NULL, 10);
    action->word = "";

    const action_type *type = find_operation(action);
    if (!type)
        return;
    const tx_operation *operation = action->operation;
    action->op = operation->op;
    action->word = text_or(action, type->chooser, operation->names ? operation->names : "");
    action->name_store = store_of(
        action, operation->name_store ? operation->name_store : type->store, type->name_persists);
    action->target_store =
        store_of(action, operation->target_store ? operation->target_store : type->store,
                 type->target_persists);
    give_roles(action, type);
    read_settings(action);
}
