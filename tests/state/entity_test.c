/* Entities in a state and from a host, their members, and jobs. */
#include <string.h>

#include "support/text_fixture.h"
#include "trigex/state_file.h"

enum { TANK = 0x10FF0001, HEALER = 0x10FF0002, DUMMY = 0x40000001 };

static tx_status set(tx_entity *entity, const char *property, const char *text)
{
    return tx_entity_set_text(entity, tx_property(property), text, TX_STRLEN, NULL);
}

static const text_case cases[] = {
    {"${_entity[10ff0002].Name}|${_entity[ Dummy ].ID}|${_entity[dummy].Exist}",
     "Beta Healer|40000001|0"},
    {"${_entity[1].Exist} ${_entity[IsT].Exist} ${_entity[A (b)].Exist}", "0 0 0"},
    {"${_entity[HasStatus(50)].Job} ${_entity[Type = 1 && !IsSelf].Job}", "PLD WHM"},
    {"${_party[1].Job} ${_party[3].Job} ${_party[Dummy].Job} ${_party[40000001].Exist}",
     "PLD None None 0"},
    {"${_party[X < 101].Job}", "WHM"},
    {"${_entity[x].ID, JobID, Marker, TypeName, Role, RoleID, IsVisible, IsSelf, Pos, JobEN}",
     "0, -1, None, None, None, 0, 1, 0, 0, 0, 0, "},
    {"${_me.IsTargetingSelf, HasAllStatus(50, 65615), StatusStack(50), StatusTimer(1, 2.5)}",
     "1, 1, 0, 2.5"},
    {"${_tgt.HasTankStance, HasStatus(10^30), PercentHP(2)}", "0, 0, 0.00"},
    {"${_me.PercentHP(0), PercentHP(0.9), PercentHP(-0.9)}", "63, 63, 63"},
    {"${_me.PercentHP(100)}", "!value: PercentHP prints no more than 99 decimals"},
    {"${_tgt.DistanceTo(102, 103, 6), LocalToWorld(1, 2, 3), WorldToLocal(99, 98, 3)}",
     "7, 99, 98, 3, 1, 2, 3"},
    {"${_tgt.LocalAngleTo(100, 110), DirTo(110, 105, 4, 2), DirTo(110, 100, -4, -1)}",
     "-3.14159265, 2.7, 2.5"},
    {"${_tgt.DirTo(1, 1, 0)}", "!math: DirTo needs a number of directions other than 0"},
    {"${_job[white MAGE].JobID} ${_job[龙骑].Job} ${_job[0].Job} ${_job[BLM].IsHR}",
     "24 DRG ADV 1"},
    {"${_job[019].Job}", "!unknown-name: unknown job '019'"},
    {"${_job[PLD].X}", "!unknown-name"},
};

static void members_answer(void **unused)
{
    (void)unused;
    text_fixture *f = fixture_open_sample(NULL);
    check_text_cases(f, cases, sizeof cases / sizeof *cases);
    fixture_close(f);
    check_text_cases_without_memory(cases, sizeof cases / sizeof *cases);
}

static void properties_print_as_the_game_keeps_them(void **unused)
{
    (void)unused;
    text_fixture *f = fixture_open_sample(NULL);
    tx_entity *me = tx_entity_find(f->state, TANK);
    static const char *const settings[][2] = {
        {"posx", "0.03125"},
        {"Y", "-0.00004"},
        {"Z", "12345.678"},
        {"Radius", "0.123456789"},
        {"Address", "9223372036854775807"},
        {"IsCasting", "false"},
        {"Type", "99"},
        {"MarkerID", "16"},
        {"JobID", "200"},
        {"PluginSource", "xivplugin"},
        {"Name", "${v:phase}"},
    };
    for (size_t i = 0; i < sizeof settings / sizeof *settings; i++)
        assert_ok(set(me, settings[i][0], settings[i][1]));
    assert_ok(tx_entity_set_effects(me, &(tx_effect){1, 2, 9.81F}, 1, NULL));
    assert_texts(
        f, {"${_me.X, Y, Z, Radius, Pos}", "0.0312, 0, 12345.68, 0.1234568, 0.0312, 0, 12345.68"},
        {"${_me.Address, HexAddress}", "9223372036854775807, 7FFFFFFFFFFFFFFF"},
        {"${_me.CastTargetID, TypeName, Marker, WorldName, Job}", "0, 99, Attack8, , None"},
        {"${_me.PluginSource, StatusTimer(1)}", "XivPlugin, 9.81000042"},
        {"${_me} ${_ffxivplayer} ${_me.Name, ID}", "${v:phase} ${v:phase} ${v:phase}, 10FF0001"});
    assert_near(tx_entity_number(me, tx_property("X")), 0.03125, 0);
    assert_near(tx_entity_number(me, tx_property("PluginSource")), 0, 0);
    assert_string_equal(tx_entity_text(me, tx_property("WorldName")), "Adamantoise");
    assert_string_equal(tx_entity_text(me, tx_property("X")), "");
    fixture_close(f);
}

static void every_property_has_its_name_and_type(void **unused)
{
    (void)unused;
    int count = 0;
    for (; tx_property_name(count); count++)
        assert_int_equal(tx_property(tx_property_name(count)), count);
    assert_int_equal(count, 50);
    assert_int_equal(tx_property("XY"), -1);
    assert_int_equal(tx_property(NULL), -1);
    assert_int_equal(tx_property_type_of(tx_property("h")), TX_PROPERTY_REAL);
    assert_int_equal(tx_property_type_of(tx_property("ownerid")), TX_PROPERTY_ID);
}

static void unfit_values_are_refused(void **unused)
{
    (void)unused;
    text_fixture *f = fixture_open_sample(NULL);
    tx_entity *me = tx_entity_find(f->state, TANK);
    static const char *const unfit[][2] = {
        {"X", "1e39"},       {"X", ""},
        {"HP", "1.5"},       {"HP", "1e10"},
        {"InParty", "2"},    {"TargetID", "100000000"},
        {"TargetID", "0x1"}, {"PluginSource", "ACT"},
        {"Address", "1e19"},
    };
    for (size_t i = 0; i < sizeof unfit / sizeof *unfit; i++)
        assert_int_equal(set(me, unfit[i][0], unfit[i][1]), TX_ERROR_VALUE);
    assert_int_equal(tx_entity_set_number(me, tx_property("X"), NAN, &f->error), TX_ERROR_VALUE);
    assert_string_equal(f->error.message, "X must be a number that fits a 32-bit float, not 'NaN'");
    assert_int_equal(tx_entity_set_number(me, tx_property("Name"), 1, NULL), TX_ERROR_VALUE);
    assert_int_equal(set(me, "Name", "\xFF"), TX_ERROR_ENCODING);
    assert_int_equal(set(me, "ID", "10FF0009"), TX_ERROR_USAGE);
    assert_int_equal(set(me, "Colour", "1"), TX_ERROR_USAGE);
    assert_int_equal(tx_entity_set_effects(me, NULL, 1, NULL), TX_ERROR_USAGE);
    assert_int_equal(tx_entity_set_effects(NULL, NULL, 0, NULL), TX_ERROR_USAGE);
    assert_ok(set(me, "ID", "10ff0001"));

    f->fail_from = f->allocations;
    tx_effect effects[30] = {{0}};
    assert_int_equal(set(me, "Name", "a name that needs a larger buffer"), TX_ERROR_MEMORY);
    assert_int_equal(tx_entity_set_effects(me, effects, 30, NULL), TX_ERROR_MEMORY);
    assert_null(tx_entity_add(f->state, 7, NULL));
    f->fail_from = SIZE_MAX;
    assert_texts(f, {"${_me.Name, X, HP, StatusCount}", "Alpha Tank, 103.5, 75000, 2"});
    fixture_close(f);
}

static void an_entity_can_be_set_from_itself(void **unused)
{
    (void)unused;
    text_fixture *f = fixture_open_sample(NULL);
    tx_entity *me = tx_entity_find(f->state, TANK);
    size_t count;
    const tx_effect *effects = tx_entity_effects(me, &count);
    assert_ok(tx_entity_set_effects(me, effects + 1, count - 1, NULL));
    assert_ok(set(me, "Name", tx_entity_text(me, tx_property("Name")) + 2));
    assert_texts(f, {"${_me.Name, StatusIDs}", "pha Tank, 79"});
    fixture_close(f);
}

static void the_list_keeps_its_order(void **unused)
{
    (void)unused;
    enum { MANY = 100000 };
    text_fixture *f = fixture_open(NULL);
    f->fail_from = f->allocations + 1;
    assert_null(tx_entity_add(f->state, DUMMY, NULL));
    f->fail_from = SIZE_MAX;
    for (uint32_t i = 0; i < MANY; i++)
        assert_non_null(tx_entity_add(f->state, DUMMY + (i << 12), NULL));
    for (uint32_t i = 0; i < MANY; i += 2)
        assert_ok(tx_entity_remove(f->state, DUMMY + (i << 12)));
    tx_entity *entity = NULL;
    for (uint32_t i = 1; i < MANY; i += 2) {
        entity = tx_entity_next(f->state, entity);
        assert_ptr_equal(entity, tx_entity_add(f->state, DUMMY + (i << 12), NULL));
    }
    assert_null(tx_entity_next(f->state, entity));
    assert_ok(tx_entity_remove_all(f->state));
    assert_ptr_not_equal(tx_entity_add(f->state, 0, NULL), tx_entity_add(f->state, 0, NULL));
    assert_null(tx_entity_find(f->state, 0));
    assert_texts(f,
                 {"${_entity[].Exist, IsSelf} ${_me.Exist} ${_tgt.Exist} [${_me}]", "1, 0 0 0 []"});
    fixture_close(f);
}

static void the_host_orders_the_party(void **unused)
{
    (void)unused;
    text_fixture *f = fixture_open_sample(NULL);
    uint32_t order[TX_PARTY_SIZE] = {HEALER, TANK};
    assert_int_equal(tx_set_party_order(f->state, order, 9), TX_ERROR_USAGE);
    assert_ok(tx_set_party_order(f->state, order, 2));
    assert_ok(set(tx_entity_find(f->state, TANK), "InParty", "0"));
    assert_texts(f, {"${_party[1].Job} ${_party[2].Job} ${_party[8].Job}", "WHM PLD None"},
                 {"${_party[10FF0001].Exist} ${_party[Alpha Tank].Exist}", "1 0"});
    assert_ok(tx_state_clear(f->state));
    assert_int_equal(tx_party_order(f->state, order), 0);
    assert_int_equal(tx_player(f->state), 0);
    fixture_close(f);
}

static tx_answer entity_at(void *user, size_t index, tx_entity *entity)
{
    static const char *const rows[][3] = {
        {"10FF0001", "Stale Tank", "1"}, {"10FF0003", "Gamma Mage", "1"}, {"40000002", "", "0"}};
    (void)user;
    if (index == 3)
        return TX_NOT_FOUND;
    set(entity, "ID", rows[index][0]);
    set(entity, "InParty", rows[index][2]);
    if (index < 2) {
        set(entity, "Name", rows[index][1]);
        tx_entity_set_effects(entity, &(tx_effect){7, 0, 0}, 1, NULL);
    }
    return TX_FOUND;
}

static tx_answer entity_by_id(void *user, uint32_t id, tx_entity *entity)
{
    text_fixture *f = user;
    assert_int_equal(set(tx_entity_find(f->state, TANK), "X", "0"), TX_ERROR_BUSY);
    set(entity, "Name", "${v:phase}");
    return id == 0x40000007 ? TX_FOUND : id == 0x40000008 ? TX_FAILED : TX_NOT_FOUND;
}

static tx_answer endless(void *user, size_t index, tx_entity *entity)
{
    (void)user;
    (void)index;
    (void)entity;
    return TX_FOUND;
}

static void a_host_supplies_what_the_state_lacks(void **unused)
{
    (void)unused;
    text_fixture *f = fixture_open_sample(NULL);
    tx_host host = {.user = f, .entity_at = entity_at};
    assert_ok(tx_vm_set_host(f->vm, &host));
    assert_texts(
        f, {"${_party[3].Name} ${_entity[Stale Tank].Exist}", "Gamma Mage 0"},
        {"${_entity[HasStatus(7)].ID} ${_entity[].ID, StatusCount}", "10FF0003 40000002, 0"},
        {"${_entity[10FF0003].Name} ${_entity[10FF0004].Exist}", "Gamma Mage 0"});
    host.entity_by_id = entity_by_id;
    host.entity_at = endless;
    assert_ok(tx_vm_set_host(f->vm, &host));
    assert_texts(
        f, {"${_entity[40000007].ID, Name} ${_entity[40000009].Name}", "40000007, ${v:phase} "},
        {"${_entity[40000008].X}", "!host: the host failed to look up an entity"},
        {"${_party[40000008].X}", "!host"},
        {"${_party[8].X}", "!host: the host's list of entities does not end"});
    fixture_close(f);
}

static bool append(void *file, const char *bytes, size_t length)
{
    return strncat(file, bytes, length) != NULL;
}

static void a_state_file_keeps_all_bits_of_an_address(void **unused)
{
    (void)unused;
    static const char given[] =
        "{\"entities\": [{\"ID\": \"10FF0001\", \"Address\": 9223372036854775807}]}";
    text_fixture *f = fixture_open_sample(NULL);
    assert_ok(tx_state_clear(f->state));
    assert_ok(tx_state_read(f->state, given, strlen(given), NULL, NULL, NULL));
    assert_texts(f, {"${_entity[10FF0001].HexAddress}", "7FFFFFFFFFFFFFFF"});
    char file[256] = "";
    assert_ok(tx_state_write(f->state, NULL, 0, append, file, NULL));
    assert_non_null(strstr(file, "\"Address\": 9223372036854775807"));
    fixture_close(f);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(members_answer),
        cmocka_unit_test(properties_print_as_the_game_keeps_them),
        cmocka_unit_test(every_property_has_its_name_and_type),
        cmocka_unit_test(unfit_values_are_refused),
        cmocka_unit_test(an_entity_can_be_set_from_itself),
        cmocka_unit_test(the_list_keeps_its_order),
        cmocka_unit_test(the_host_orders_the_party),
        cmocka_unit_test(a_host_supplies_what_the_state_lacks),
        cmocka_unit_test(a_state_file_keeps_all_bits_of_an_address),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
