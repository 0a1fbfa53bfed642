/* Line 261, in which OverlayPlugin reports what changed in the game's memory. */
#include "act/actors.h"

#define KEY(name, property, format) \
    { \
        name, sizeof(name) - 1, property, format \
    }

/* The commonest come first. Casts are left to lines 20 and 263, which are timed better. */
static const struct key {
    const char *name;
    size_t length;
    act_property property;
    act_format format;
} keys[] = {
    KEY("Heading", ACT_Heading, ACT_DECIMAL),
    KEY("PosX", ACT_X, ACT_DECIMAL),
    KEY("PosY", ACT_Y, ACT_DECIMAL),
    KEY("PosZ", ACT_Z, ACT_DECIMAL),
    KEY("CurrentMP", ACT_CurrentMP, ACT_DECIMAL),
    KEY("CurrentHP", ACT_CurrentHP, ACT_DECIMAL),
    KEY("TargetID", ACT_TargetID, ACT_HEX),
    KEY("PCTargetID", ACT_TargetID, ACT_HEX),
    KEY("NPCTargetID", ACT_TargetID, ACT_HEX),
    KEY("Name", ACT_Name, ACT_TEXT),
    KEY("Type", ACT_Type, ACT_DECIMAL),
    KEY("Job", ACT_JobID, ACT_DECIMAL),
    KEY("Level", ACT_Level, ACT_DECIMAL),
    KEY("OwnerID", ACT_OwnerID, ACT_HEX),
    KEY("BNpcID", ACT_BNpcID, ACT_HEX),
    KEY("BNpcNameID", ACT_BNpcNameID, ACT_HEX),
    KEY("MaxHP", ACT_MaxHP, ACT_DECIMAL),
    KEY("MaxMP", ACT_MaxMP, ACT_DECIMAL),
    KEY("CurrentCP", ACT_CurrentCP, ACT_DECIMAL),
    KEY("MaxCP", ACT_MaxCP, ACT_DECIMAL),
    KEY("CurrentGP", ACT_CurrentGP, ACT_DECIMAL),
    KEY("MaxGP", ACT_MaxGP, ACT_DECIMAL),
    KEY("Radius", ACT_Radius, ACT_DECIMAL),
    KEY("WorldID", ACT_WorldID, ACT_DECIMAL),
    KEY("CurrentWorldID", ACT_CurrentWorldID, ACT_DECIMAL),
    KEY("WorldName", ACT_WorldName, ACT_TEXT),
    KEY("EffectiveDistance", ACT_Distance, ACT_DECIMAL),
    KEY("IsTargetable", ACT_IsTargetable, ACT_FLAG),
    KEY("Status", ACT_ObjectStatus, ACT_DECIMAL),
    KEY("ModelStatus", ACT_ModelStatus, ACT_DECIMAL),
    KEY("MonsterType", ACT_MonsterType, ACT_DECIMAL),
    KEY("TransformationId", ACT_TransformationID, ACT_DECIMAL),
    KEY("WeaponId", ACT_WeaponID, ACT_DECIMAL),
    KEY("CastGroundTargetX", ACT_CastX, ACT_DECIMAL),
    KEY("CastGroundTargetY", ACT_CastY, ACT_DECIMAL),
    KEY("CastGroundTargetZ", ACT_CastZ, ACT_DECIMAL),
};

static const struct key *find_key(act_text name)
{
    for (const struct key *key = keys; key < keys + sizeof keys / sizeof *keys; key++) {
        if (key->length == name.length && memcmp(key->name, name.bytes, name.length) == 0)
            return key;
    }
    return NULL;
}

/* Memory has a target field for players and one for NPCs; the other kind's holds rubbish. */
static bool applies(const act_arena *arena, const act_actor *actor, const struct key *key)
{
    if (key->property == ACT_TargetID)
        return strcmp(key->name, act_is_player(actor->id) ? "NPCTargetID" : "PCTargetID") != 0;
    return key->property != ACT_CurrentHP || act_takes_lagging_hp(arena, actor);
}

void act_apply_memory_line(act_arena *arena, const act_line *line)
{
    uint32_t id;
    if (!act_hex_field(arena, line, 3, &id))
        return;
    act_text change = act_field(line, 2);
    if (act_is(change, "Remove")) {
        act_remove_actor(arena, id);
        return;
    }
    act_actor *actor = act_mention(arena, id);
    if (!actor)
        return;
    if (act_is(change, "Add"))
        act_announce(arena, actor);
    for (size_t index = 4; index + 1 < line->count; index += 2) {
        const struct key *key = find_key(act_field(line, index));
        if (key && applies(arena, actor, key))
            act_copy_field(arena, actor, key->property, key->format, line, index + 1);
    }
}
