/* The properties that follow from JobID, which ${_job[key].member} reads without an entity. */
#include "builtins/entity/entity_members.h"
#include "state/jobs.h"

enum { ROLE, SUBROLE };

static const tx_job *job_of(const tx_call *call)
{
    return tx_job_of(tx_stored(call, TX_P_JOB_ID));
}

static bool job_name(tx_call *call)
{
    return tx_give_text(call, tx_str_of(job_of(call)->names[call->method->variant]));
}

static bool role_name(tx_call *call)
{
    const tx_role *role = job_of(call)->role;
    return tx_give_text(call,
                        tx_str_of(call->method->variant == ROLE ? role->name : role->subrole));
}

static bool role_id(tx_call *call)
{
    return tx_give_number(call, job_of(call)->role->id);
}

static bool has_role(tx_call *call)
{
    return tx_give_number(call, (job_of(call)->role->flags & call->method->variant) != 0);
}

#define NAME(key, help, result) \
    { \
        {"Job" #key, "", help, "${_me.Job" #key "}", result}, TX_PROPERTY(job_name, TX_JOB_##key) \
    }
#define TEST(name, flags, help, result) \
    { \
        {name, "", help, "${_me." name "}", result}, TX_PROPERTY(has_role, flags) \
    }

static const tx_method rows[] = {
    {{"Job JobEN3", "", "The job's three letters, or None.", "${_me.Job}", "PLD"},
     TX_PROPERTY(job_name, TX_JOB_EN3)},
    NAME(EN, "The job in English.", "Paladin"),
    NAME(DE, "The job in German.", "Paladin"),
    NAME(FR, "The job in French.", "Paladin"),
    NAME(JP, "The job in Japanese.", "ナイト"),
    NAME(KR, "The job in Korean.", "나이트"),
    NAME(CN, "The job in simplified Chinese.", "骑士"),
    NAME(TCN, "The job in traditional Chinese.", "騎士"),
    NAME(CN1, "The job as one simplified Chinese character.", "骑"),
    NAME(CN2, "The job as two simplified Chinese characters.", "骑士"),
    NAME(JP1, "The job as one Japanese character.", "ナ"),
    NAME(TCN1, "The job as one traditional Chinese character.", "騎"),
    NAME(TCN2, "The job as two traditional Chinese characters.", "騎士"),
    {{"Role", "", "Tank, Healer, DPS, Crafter, Gatherer or None.", "${_me.Role}", "Tank"},
     TX_PROPERTY(role_name, ROLE)},
    {{"SubRole", "", "The role in detail, such as PureHealer, StrengthMelee or MagicalRanged.",
      "${_job[SCH].SubRole}", "BarrierHealer"},
     TX_PROPERTY(role_name, SUBROLE)},
    {{"RoleID", "", "The subrole's number. Tanks sort before healers, and healers before DPS.",
      "${_me.RoleID}", "8"},
     TX_PROPERTY(role_id, 0)},
    TEST("IsT", TX_TANK, "Whether it is a tank.", "1"),
    TEST("IsH", TX_HEALER, "Whether it is a healer.", "0"),
    TEST("IsD", TX_DPS, "Whether it is a DPS.", "0"),
    TEST("IsC", TX_CRAFTER, "Whether it is a crafter.", "0"),
    TEST("IsG", TX_GATHERER, "Whether it is a gatherer.", "0"),
    TEST("IsM", TX_MELEE, "Whether it is a melee DPS.", "0"),
    TEST("IsR", TX_RANGED, "Whether it is a ranged DPS, physical or magical.", "0"),
    TEST("IsTH", TX_TANK | TX_HEALER, "Whether it is a tank or a healer.", "1"),
    TEST("IsTM", TX_TANK | TX_MELEE, "Whether it is a tank or a melee DPS.", "1"),
    TEST("IsHR", TX_HEALER | TX_RANGED, "Whether it is a healer or a ranged DPS.", "0"),
    TEST("IsCG", TX_CRAFTER | TX_GATHERER, "Whether it is a crafter or a gatherer.", "0"),
};

const tx_method_table tx_job_properties = {rows, TX_COUNT(rows)};

bool tx_is_job_member(const tx_method *member)
{
    for (size_t i = 0; i < TX_COUNT(rows); i++)
        if (member == &rows[i])
            return true;
    return member == &tx_stored_properties.rows[TX_P_JOB_ID];
}

bool tx_read_job(tx_call *call, tx_str key)
{
    int id = tx_find_job(call->services, tx_trim(key));
    if (id < 0) {
        tx_set_error(call->error, TX_ERROR_NAME, "unknown job '%.*s'", TX_QUOTE(tx_trim(key)));
        return tx_hint(call->error,
                       "a job is named by its ID, name or abbreviation: 19, Paladin, PLD");
    }
    tx_entity holder = tx_missing_entity;
    holder.numbers[TX_P_JOB_ID] = id;
    const tx_entity *entity = call->entity;
    call->entity = &holder;
    bool succeeded = call->method->run(call);
    call->entity = entity;
    return succeeded;
}
