/* What a configuration file has besides triggers and variables: the repositories that its player
 * subscribes to, substitutions, and a trigger for start-up. An export has none of it. */
#ifndef TX_PACK_CONFIGURATION_H
#define TX_PACK_CONFIGURATION_H

#include "base/builder.h"
#include "base/md5.h"
#include "trigex/pack.h"

struct tx_element;
struct tx_pack_field;

enum { TX_CACHE_NAME_SIZE = TX_MD5_DIGITS + sizeof ".xml" };

/* The constants that Triggernometry sets at each start, whatever the file has for them. */
#define TX_VERSION_CONSTANTS \
    "TriggernometryVersionMajor TriggernometryVersionMinor " \
    "TriggernometryVersionBuild TriggernometryVersionRevision"

/* How the player has switched one of a repository's folders or triggers. */
typedef struct tx_saved_flag {
    tx_part_kind kind;
    bool enabled;
    tx_str id;
} tx_saved_flag;

/* An enabled repository. */
typedef struct tx_subscription {
    tx_repository repository;
    tx_allocator allocator;
    const struct tx_element *element;
    const struct tx_pack_field *address; /* NULL if it is absent */
    enum { TX_AS_DEFINED, TX_ALWAYS_ENABLE, TX_ALWAYS_DISABLE } new_behavior;
    tx_saved_flag *flags;
    size_t flag_count, flag_capacity;
} tx_subscription;

/* In the order of the names that a file has for them. */
typedef enum tx_substitution_scope {
    TX_IN_CAPTURES,
    TX_IN_TEXTS,
    TX_IN_NUMBERS,
    TX_IN_SPEECH
} tx_substitution_scope;

static inline tx_substitution_scope tx_scope_of_mode(tx_mode mode)
{
    return mode == TX_FORMULA ? TX_IN_NUMBERS : TX_IN_TEXTS;
}

typedef struct tx_substitution {
    tx_str search, replacement; /* the first is never empty */
    unsigned scopes;            /* a bit for each */
} tx_substitution;

typedef struct tx_configuration {
    tx_subscription *subscriptions;
    size_t subscription_count, subscription_capacity;
    tx_substitution *substitutions;
    size_t substitution_count, substitution_capacity;
    const char *startup_id; /* NULL if there is none */
    bool starts_folder;

    /* While the file is read: what the elements that are open have told. */
    bool takes_repositories, takes_flags;
    tx_part_kind kind_of_flags;
} tx_configuration;

/* Takes in <Configuration>, or an element within its <RepositoryRoot> or <Substitutions>. The
 * element must last as long as the pack. False when out of memory. */
bool tx_configure(tx_pack *pack, struct tx_element *element);

/* The text after the pack's substitutions of that scope. Each new text on the way is made in a copy
 * of the empty builder `room`, which then has so much less of its limit, and any failure. */
tx_str tx_make_substitutions(const tx_pack *pack, tx_substitution_scope scope, tx_str text,
                             tx_builder *room);

/* Gives a repository's pack the player's flags, and marks the triggers that are not allowed. False
 * when out of memory. */
bool tx_apply_subscription(tx_pack *pack, const tx_subscription *subscription);

/* Whether the pack, which may be NULL, was read as that repository's. */
bool tx_is_pack_of(const tx_pack *pack, const tx_subscription *subscription);

/* The message for a repository whose pack is not there. Its span is the address. */
tx_error tx_missing_repository(const tx_subscription *subscription);

#endif
