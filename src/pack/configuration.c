#include "pack/model.h"

/* The types of action that a repository's triggers may have only with the player's permission. */
static const struct {
    const char *action, *permission;
} permissions[] = {{"ExecuteScript", "AllowScriptExecution"},
                   {"LaunchProcess", "AllowProcessLaunch"},
                   {"WindowMessage", "AllowWindowMessages"},
                   {"DiskFile", "AllowDiskOperations"},
                   {"ObsControl", "AllowObsControl"}};

/* ---- Reading ---- */

static bool add_subscription(tx_pack *pack, tx_element *element)
{
    tx_configuration *c = &pack->configuration;
    char *file = tx_arena_alloc(&pack->arena, TX_CACHE_NAME_SIZE);
    if (!file)
        return false;
    tx_str address = tx_text_named(element, "Address");
    tx_md5(address, file);
    memcpy(file + TX_MD5_DIGITS, ".xml", sizeof ".xml");
    tx_subscription added = {
        .repository = {tx_text_named(element, "Name").data, address.data, file, element->part.line},
        .allocator = pack->arena.allocator,
        .element = element,
        .address = tx_field_named(element, "Address"),
        .new_behavior =
            (unsigned)tx_choice(element, "NewBehavior", "AsDefined AlwaysEnable AlwaysDisable")};
    return TX_PUSH(&pack->arena, c->subscriptions, c->subscription_count, c->subscription_capacity,
                   added);
}

static bool add_flag(tx_pack *pack, const tx_element *element)
{
    tx_configuration *c = &pack->configuration;
    tx_subscription *s = &c->subscriptions[c->subscription_count - 1];
    tx_saved_flag added = {c->kind_of_flags, tx_flag(element, "Enabled", false),
                           tx_text_named(element, "Id")};
    return TX_PUSH(&pack->arena, s->flags, s->flag_count, s->flag_capacity, added);
}

static bool add_substitution(tx_pack *pack, const tx_element *element)
{
    tx_configuration *c = &pack->configuration;
    tx_substitution added = {tx_text_named(element, "SearchFor"),
                             tx_text_named(element, "ReplaceWith"), 0};
    for (tx_str scopes = tx_text_named(element, "Scope"), name; tx_next_name(&scopes, &name);) {
        int scope =
            tx_position_in("CaptureGroup StringExpression NumericExpression TextToSpeech", name);
        added.scopes |= scope < 0 ? 0 : 1U << scope;
    }
    return added.search.length == 0 ||
           TX_PUSH(&pack->arena, c->substitutions, c->substitution_count, c->substitution_capacity,
                   added);
}

bool tx_configure(tx_pack *pack, tx_element *element)
{
    enum { CONFIGURATION, ROOT, REPOSITORY, FOLDERS, TRIGGERS, ITEM, SUBSTITUTION };
    static const char names[] = "Configuration RepositoryRoot Repository FolderStates "
                                "TriggerStates RepositoryItem Substitution";
    tx_configuration *c = &pack->configuration;
    int which = tx_position_in(names, tx_str_of(element->part.element));
    switch (which) {
    case CONFIGURATION:
        c->startup_id = tx_text_named(element, "StartupTriggerId").data;
        c->starts_folder = tx_choice(element, "StartupTriggerType", "Trigger Folder");
        return true;
    case ROOT:
        c->takes_repositories = tx_flag(element, "Enabled", true);
        return true;
    case REPOSITORY:
        c->takes_flags = c->takes_repositories && tx_flag(element, "Enabled", true);
        return !c->takes_flags || add_subscription(pack, element);
    case FOLDERS:
    case TRIGGERS:
        c->kind_of_flags = which == FOLDERS ? TX_PART_FOLDER : TX_PART_TRIGGER;
        return true;
    case ITEM:
        return !c->takes_flags || add_flag(pack, element);
    default:
        return which != SUBSTITUTION || add_substitution(pack, element);
    }
}

/* ---- Substitutions ---- */

tx_str tx_make_substitutions(const tx_pack *pack, tx_substitution_scope scope, tx_str text,
                             tx_builder *room)
{
    const tx_configuration *c = &pack->configuration;
    for (size_t i = 0; i < c->substitution_count && room->status == TX_OK; i++) {
        const tx_substitution *each = &c->substitutions[i];
        if (!(each->scopes >> scope & 1) || !tx_str_contains(text, each->search))
            continue;
        tx_builder replaced = *room;
        tx_add_replacing(&replaced, text, each->search, each->replacement);
        text = tx_builder_finish(&replaced);
        room->limit -= text.length;
        room->status = replaced.status;
    }
    return text;
}

/* ---- A repository's pack ---- */

typedef struct flag_key {
    char kind;
    tx_id_key id;
} flag_key;

/* The permission that an action needs and lacks, or NULL. */
static const char *lacking_permission(const tx_subscription *subscription, const tx_part *action)
{
    for (size_t i = 0; i < TX_COUNT(permissions); i++)
        if (strcmp(permissions[i].action, action->name) == 0 &&
            !tx_flag(subscription->element, permissions[i].permission, false))
            return permissions[i].permission;
    return NULL;
}

static const char *lacking_in(const tx_subscription *subscription, const tx_actions *actions)
{
    const char *lacking = NULL;
    for (size_t i = 0; i < actions->count && !lacking; i++)
        if (!(lacking = lacking_permission(subscription, &actions->items[i]->element.part)))
            lacking = lacking_in(subscription, &actions->items[i]->loop_actions);
    return lacking;
}

static void apply_to_part(const tx_subscription *subscription, const tx_map *flags, tx_part *part)
{
    flag_key key = {(char)part->kind, tx_key_of_id(tx_str_of(part->id))};
    const bool *saved = tx_map_get(flags, TX_KEY(key));
    if (saved)
        part->enabled = *saved;
    else if (subscription->new_behavior != TX_AS_DEFINED)
        part->enabled = subscription->new_behavior == TX_ALWAYS_ENABLE;
    tx_trigger *trigger = (tx_trigger *)part;
    if (part->kind == TX_PART_TRIGGER)
        trigger->lacking_permission = lacking_in(subscription, &trigger->actions);
}

/* The flags are entered from the last, since the first for an ID counts. */
bool tx_apply_subscription(tx_pack *pack, const tx_subscription *subscription)
{
    tx_map flags = tx_map_of(&pack->arena.allocator, sizeof(bool));
    bool ok = true;
    for (size_t i = subscription->flag_count; ok && i-- > 0;) {
        const tx_saved_flag *flag = &subscription->flags[i];
        flag_key key = {(char)flag->kind, tx_key_of_id(flag->id)};
        bool *enabled = tx_map_put(&flags, TX_KEY(key));
        if ((ok = enabled != NULL))
            *enabled = flag->enabled;
    }
    for (const tx_part *part = pack->root; part;
         part = tx_next_part(part, part->kind == TX_PART_FOLDER))
        if (part->kind <= TX_PART_TRIGGER)
            apply_to_part(subscription, &flags, (tx_part *)part);
    tx_map_free(&flags);
    memcpy(pack->cache_name, subscription->repository.file, TX_CACHE_NAME_SIZE);
    return ok;
}

bool tx_is_pack_of(const tx_pack *pack, const tx_subscription *subscription)
{
    return pack && strcmp(pack->cache_name, subscription->repository.file) == 0;
}

tx_error tx_missing_repository(const tx_subscription *subscription)
{
    tx_error message;
    tx_set_error(&message, TX_OK,
                 "the repository '%.*s' is left out, since %s/%s is missing or unreadable",
                 TX_QUOTE(tx_str_of(subscription->repository.name)), TX_REPOSITORY_FOLDER,
                 subscription->repository.file);
    tx_at(&message, (tx_span){0, (uint32_t)tx_field_text(subscription->address).length});
    return message;
}

const tx_repository *tx_pack_repository(const tx_pack *pack, size_t index)
{
    const tx_configuration *c = &pack->configuration;
    return index < c->subscription_count ? &c->subscriptions[index].repository : NULL;
}
