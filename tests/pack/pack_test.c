/* The model of a pack: its tree, what the attributes resolve to, and running out of memory. */
#include <string.h>

#include "pack/model.h"
#include "support/check.h"
#include "support/heap.h"

static const char sample[] =
    "<TriggernometryExport>\r\n"
    "<ExportedFolder Name='Top' Id='AA-1' RawEnvironmentVariables='a = 1&#10;b = \"x=y\"'>\n"
    "<Triggers><Trigger Name='own' Id='bb' Enabled='true' AllowRefire='false' RefireDelayed='True'\n"
    "  RefireDelayExpression='5' Source='FFXIVNetwork' RegularExpression='(?&lt;x>.)␉'>\n"
    "<Condition Grouping='Xor'><ConditionComment Text='c'/>"
    "<ConditionSingle Enabled='false' ExpressionL='1'/></Condition><Actions>\n"
    "<Action OrderNumber='2' ActionType='ListVariable' ListVariableOp='Join' ListVariableName='l'"
    " ListVariableTarget='s${x}' ListTargetPersist='true' ListVariableIndex='left over'"
    " ListVariableExpression='${env:a}' ListVariableExpressionType='Numeric'/>"
    "<Action OrderNumber='1' Enabled='false' ActionType='Placeholder'/>"
    "<Action OrderNumber='1' ActionType='Loop'><LoopCondition/><LoopActions>"
    "<Action ActionType='Mouse' MouseX='${v:unset} + 2π' MouseY='${f:pick(roundir(1, 4)): ${x}}'/></LoopActions></Action>"
    "<Action OrderNumber='2' ActionType='Trigger' TriggerId='BB' TriggerForce='RegExp, active'/>"
    "</Actions></Trigger></Triggers>\n"
    "<Folders><Folder Name='Sub' Enabled='false' FFXIVJobFilterEnabled='True' FFXIVJobFilter='5'>"
    "<Triggers><Trigger Name='inner' Id='bb'/></Triggers></Folder></Folders>"
    "</ExportedFolder></TriggernometryExport>";

static tx_engine *engine;
static tx_pack *pack;

static int read_sample(void **state)
{
    (void)state;
    engine = tx_engine_new(NULL);
    pack = tx_pack_read(engine, sample, TX_STRLEN, NULL, NULL, NULL);
    return !pack;
}

static int free_sample(void **state)
{
    (void)state;
    tx_pack_free(pack);
    tx_engine_free(engine);
    return 0;
}

static void the_tree_keeps_the_files_order_and_places(void **state)
{
    (void)state;
    const tx_part *top = tx_pack_root(pack), *own = top->first_child, *sub = own->next;
    assert_string_equal(top->name, "Top");
    assert_true(own->kind == TX_PART_TRIGGER && own->line == 3 && own->parent == top);
    assert_true(sub->kind == TX_PART_FOLDER && !sub->enabled && !sub->first_child->enabled);

    const tx_attribute *regex = tx_part_attribute(own, 7);
    assert_string_equal(regex->value, "(?<x>.)␉");
    assert_true(regex->line == 4 && regex->use == TX_USE_REGEX);
    assert_null(tx_part_attribute(own, 8));
    size_t length;
    const char *text = tx_pack_text(pack, &length);
    assert_int_equal(length, strlen(sample));
    assert_memory_equal(text + regex->start, "(?&lt;x>.)␉'", regex->end - regex->start + 1);
}

static void subfolders_are_registered_first(void **state)
{
    (void)state;
    assert_int_equal(pack->trigger_count, 2);
    assert_string_equal(pack->triggers[0]->element.part.name, "inner");
    assert_ptr_equal(tx_find_trigger(pack, TX_STR("{BB}")), pack->triggers[0]);
    assert_ptr_equal(tx_find_folder(pack, TX_STR("aa1")), pack->folders[0]);
    assert_null(tx_find_folder(pack, TX_STR("bb")));
    assert_true(pack->folders[0]->end_trigger == 2 && pack->folders[1]->end_trigger == 1);
    assert_true(pack->folders[1]->filters_job && pack->folders[1]->jobs == 5);
    assert_string_equal(pack->folders[0]->env[1].value.data, "x=y");

    char path[8];
    tx_folder_path(pack->folders[1], path, sizeof path);
    assert_string_equal(path, "Top / S");
}

static void old_spellings_are_folded_in(void **state)
{
    (void)state;
    const tx_trigger *own = pack->triggers[1];
    assert_true(own->denies_in_period && own->denies_while_queued && !own->sequential);
    assert_string_equal(tx_field_for(&own->element, TX_ROLE_PERIOD)->attribute.value, "5");
    assert_int_equal(own->source, TX_SOURCE_NETWORK);
    assert_string_equal(own->pattern.data, "(?<x>.)\t");
    assert_int_equal(own->condition->grouping, TX_GROUP_XOR);
    const tx_part *member = own->condition->element.part.first_child;
    assert_true(member->kind == TX_PART_COMPARISON && !member->enabled && !member->next);
}

static void enabled_actions_are_listed_by_number_with_their_roles(void **state)
{
    (void)state;
    tx_actions actions = pack->triggers[1]->actions;
    assert_int_equal(actions.count, 3);
    const tx_action *loop = actions.items[0], *join = actions.items[1], *fire = actions.items[2];
    assert_true(loop->op == TX_DO_LOOP && loop->loop_condition && !loop->condition);
    assert_string_equal(loop->loop_actions.items[0]->word, "Move");
    assert_string_equal(loop->loop_actions.items[0]->operation->effect, "mouse");

    assert_int_equal(join->op, TX_DO_LIST_JOIN);
    assert_true(join->name_store == TX_LISTS && join->target_store == TX_PERSISTENT_SCALARS);
    assert_ptr_equal(join->sets, tx_field_for(&join->element, TX_ROLE_TARGET));
    assert_int_equal(tx_field_for(&join->element, TX_ROLE_VALUE)->attribute.use, TX_USE_FORMULA);
    assert_null(tx_field_for(&join->element, TX_ROLE_INDEX));
    assert_int_equal(fire->force, TX_FORCE_REGEX);
}

static const char configuration[] =
    "<Configuration><Root Name='Mine'><Triggers><Trigger Tag='${pv:name} ${pv:nmae}'/></Triggers></Root>"
    "<TemplateTrigger Tag='${_no}'/><PersistentVariables>"
    "<Scalar><Item><Key><string>name</string></Key><Value><VariableScalar>"
    "<LastChanger>x</LastChanger><Value>a &amp; b</Value></VariableScalar></Value></Item></Scalar>"
    "<List><Item><Key><string>l</string></Key><Value><VariableList><Values>"
    "<VariableScalar><Value/></VariableScalar><VariableScalar><Value>2</Value></VariableScalar>"
    "</Values></VariableList></Value></Item>"
    "<Item><Key><string>none</string></Key><Value><VariableList/></Value></Item></List>"
    "<Table><Item><Key><string>t</string></Key><Value><VariableTable><Rows><VariableTableRow/>"
    "<VariableTableRow><Values><VariableScalar><Value>c</Value></VariableScalar></Values>"
    "</VariableTableRow></Rows></VariableTable></Value></Item></Table>"
    "<Dict><Item><Key><string>d</string></Key><Value><VariableDictionary><Items>"
    "<Item><Key>k</Key><Value><Value>v</Value></Value></Item></Items></VariableDictionary>"
    "</Value></Item></Dict></PersistentVariables>"
    "<Constants><Item><Key><string>Port</string></Key><Value><VariableScalar><Value>80</Value>"
    "</VariableScalar></Value></Item></Constants></Configuration>";

static void a_configuration_has_triggers_and_saved_values(void **unused)
{
    (void)unused;
    tx_pack *read = tx_pack_read(engine, configuration, TX_STRLEN, NULL, NULL, NULL);
    assert_int_equal(read->trigger_count, 1);
    tx_state *state = tx_state_new(engine);
    assert_int_equal(tx_pack_seed(read, state, false, NULL), TX_OK);
    tx_program *program =
        tx_compile(engine, TX_TEMPLATE,
                   "${pv:name}|${pl:l[2]}|${epl:none}|${pt:t[1][2]}|${pd:d[k]}|${_const[Port]}",
                   TX_STRLEN, NULL);
    tx_vm *vm = tx_vm_new(engine, state);
    tx_result result;
    assert_int_equal(tx_run(vm, program, &result, NULL), TX_OK);
    assert_string_equal(result.text, "a & b|2|1|c|v|80");
    tx_vm_free(vm);
    tx_program_free(program);
    tx_state_free(state);
    tx_pack_free(read);
}

static void count_finding(void *count, const tx_pack_finding *finding)
{
    (void)finding;
    ++*(size_t *)count;
}

static size_t count_findings(const tx_engine *with, const char *xml, tx_error *error)
{
    size_t count = 0;
    tx_pack *read = tx_pack_read(with, xml, TX_STRLEN, NULL, NULL, error);
    tx_review *review = read ? tx_review_new(with) : NULL;
    if (read && !review)
        error->code = TX_ERROR_MEMORY;
    if (review && tx_review_add_folder(review, "", error) == TX_OK &&
        tx_review_read_baseline(review, TX_BASELINE_HEADING "\n[\"a\",\"b\"]", TX_STRLEN, true,
                                error) == TX_OK)
        tx_review_run(review, &read, 1, true, count_finding, &count, error);
    tx_review_free(review);
    tx_pack_free(read);
    return count;
}

static void survives_each_refusal(const char *xml)
{
    size_t expected = count_findings(engine, xml, &(tx_error){0});
    assert_true(expected > 0);
    for (size_t request = 1;; request++) {
        heap memory = {0};
        tx_engine *tight = heap_engine(&memory, NULL);
        memory.fail_at = memory.requests + request;
        tx_error error = {0};
        size_t count = count_findings(tight, xml, &error);
        tx_engine_free(tight);
        assert_true(error.code == TX_ERROR_MEMORY || (error.code == TX_OK && count == expected));
        assert_int_equal(memory.in_use + memory.misuses, 0);
        if (memory.refusals == 0)
            return;
    }
}

static const char old_conditions[] =
    "<TriggernometryExport><ExportedTrigger>"
    "<Conditions><Condition ExpressionL='a'/><Condition ExpressionL='('/></Conditions>"
    "<Actions><Action><Conditions><Condition ExpressionL='d'/></Conditions>"
    "<Condition Grouping='Xor'><ConditionSingle ExpressionL='c'/></Condition></Action></Actions>"
    "</ExportedTrigger></TriggernometryExport>";

static void assert_members(const tx_condition *group, tx_grouping grouping, const char *letters)
{
    assert_int_equal(group->grouping, grouping);
    for (const tx_part *part = group->element.part.first_child; part; part = part->next) {
        assert_ptr_equal(part->parent, group);
        assert_int_equal(tx_part_attribute(part, 0)->value[0], *letters++);
    }
    assert_string_equal(letters, "");
}

static void old_conditions_join_the_condition(void **state)
{
    (void)state;
    tx_pack *old = tx_pack_read(engine, old_conditions, TX_STRLEN, NULL, NULL, NULL);
    assert_members(old->triggers[0]->condition, TX_GROUP_AND, "a(");
    assert_members(old->triggers[0]->actions.items[0]->condition, TX_GROUP_XOR, "cd");
    tx_pack_free(old);
}

static void any_allocation_may_fail(void **state)
{
    (void)state;
    survives_each_refusal(sample);
    survives_each_refusal(configuration);
    survives_each_refusal(old_conditions);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_tree_keeps_the_files_order_and_places),
        cmocka_unit_test(subfolders_are_registered_first),
        cmocka_unit_test(old_spellings_are_folded_in),
        cmocka_unit_test(enabled_actions_are_listed_by_number_with_their_roles),
        cmocka_unit_test(a_configuration_has_triggers_and_saved_values),
        cmocka_unit_test(old_conditions_join_the_condition),
        cmocka_unit_test(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, read_sample, free_sample);
}
