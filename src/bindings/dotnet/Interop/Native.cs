using System;
using System.Runtime.InteropServices;
using System.Security;

namespace Trigex.Interop;

/// <summary>include/trigex, as far as it is used. A C bool is a byte, a size_t a nuint.</summary>
[SuppressUnmanagedCodeSecurity]
internal static unsafe class Native
{
    public const string Library = "trigex";
    public const CallingConvention C = CallingConvention.Cdecl;

    [DllImport(Library, CallingConvention = C)]
    public static extern IntPtr tx_version();

    [DllImport(Library, CallingConvention = C)]
    public static extern EngineHandle tx_engine_new(NativeConfig* config);

    [DllImport(Library, CallingConvention = C)]
    public static extern void tx_engine_free(IntPtr engine);

    [DllImport(Library, CallingConvention = C)]
    public static extern ErrorCode tx_engine_set_limit(
        EngineHandle engine, Limit limit, nuint value);

    [DllImport(Library, CallingConvention = C)]
    public static extern nuint tx_engine_limit(EngineHandle engine, Limit limit);

    [DllImport(Library, CallingConvention = C)]
    public static extern int tx_bind_number(EngineHandle engine, byte[] name, NativeError* error);

    [DllImport(Library, CallingConvention = C)]
    public static extern int tx_bind_vector(EngineHandle engine, byte[] name, NativeError* error);

    [DllImport(Library, CallingConvention = C)]
    public static extern ErrorCode tx_bind_function(
        EngineHandle engine, byte[] name, nuint minArgs, nuint maxArgs, IntPtr function,
        IntPtr user, NativeError* error);

    [DllImport(Library, CallingConvention = C)]
    public static extern ProgramHandle tx_compile(
        EngineHandle engine, Mode mode, byte[] source, nuint length, NativeError* error);

    [DllImport(Library, CallingConvention = C)]
    public static extern void tx_program_free(IntPtr program);

    [DllImport(Library, CallingConvention = C)]
    public static extern VmHandle tx_vm_new(EngineHandle engine, IntPtr state);

    [DllImport(Library, CallingConvention = C)]
    public static extern void tx_vm_free(IntPtr vm);

    [DllImport(Library, CallingConvention = C)]
    public static extern double* tx_vm_inputs(VmHandle vm);

    [DllImport(Library, CallingConvention = C)]
    public static extern ErrorCode tx_vm_set_option(VmHandle vm, NativeOption option, byte on);

    [DllImport(Library, CallingConvention = C)]
    public static extern ErrorCode tx_vm_set_host(VmHandle vm, NativeHost* host);

    [DllImport(Library, CallingConvention = C)]
    public static extern void tx_vm_seed(VmHandle vm, ulong seed);

    [DllImport(Library, CallingConvention = C)]
    public static extern ulong tx_vm_paste_count(VmHandle vm);

    [DllImport(Library, CallingConvention = C)]
    public static extern ErrorCode tx_run(
        VmHandle vm, ProgramHandle program, NativeResult* result, NativeError* error);

    [DllImport(Library, CallingConvention = C)]
    public static extern ErrorCode tx_run_number(
        VmHandle vm, ProgramHandle program, double* number, NativeError* error);

    [DllImport(Library, CallingConvention = C)]
    public static extern ErrorCode tx_run_columns(
        VmHandle vm, ProgramHandle program, IntPtr* inputs, nuint inputCount, nuint rows,
        double* xs, double* ys, nuint* failed, NativeError* error);

    [DllImport(Library, CallingConvention = C)]
    public static extern nuint tx_format_number(double number, byte* text);

    [DllImport(Library, CallingConvention = C)]
    public static extern int tx_comparison(byte[] name);

    [DllImport(Library, CallingConvention = C)]
    public static extern ErrorCode tx_compare(
        VmHandle vm, int comparison, ProgramHandle left, ProgramHandle right, byte* holds,
        NativeError* error);

    [DllImport(Library, CallingConvention = C)]
    public static extern StateHandle tx_state_new(EngineHandle engine);

    [DllImport(Library, CallingConvention = C)]
    public static extern void tx_state_free(IntPtr state);

    [DllImport(Library, CallingConvention = C)]
    public static extern ErrorCode tx_state_clear(StateHandle state);

    [DllImport(Library, CallingConvention = C)]
    public static extern ErrorCode tx_set(
        StateHandle state, Store store, byte[] name, byte[] text, nuint length, NativeError* error);

    [DllImport(Library, CallingConvention = C)]
    public static extern ErrorCode tx_set_empty(
        StateHandle state, Store store, byte[] name, NativeError* error);

    [DllImport(Library, CallingConvention = C)]
    public static extern ErrorCode tx_list_push(
        StateHandle state, Store store, byte[] name, byte[] text, nuint length, NativeError* error);

    [DllImport(Library, CallingConvention = C)]
    public static extern ErrorCode tx_dict_set(
        StateHandle state, Store store, byte[] name, byte[] key, byte[] text, nuint length,
        NativeError* error);

    [DllImport(Library, CallingConvention = C)]
    public static extern ErrorCode tx_table_set(
        StateHandle state, Store store, byte[] name, nuint column, nuint row, byte[] text,
        nuint length, NativeError* error);

    [DllImport(Library, CallingConvention = C)]
    public static extern ErrorCode tx_unset(StateHandle state, Store store, byte[] name);

    [DllImport(Library, CallingConvention = C)]
    public static extern ErrorCode tx_unset_all(StateHandle state, Store store);

    [DllImport(Library, CallingConvention = C)]
    public static extern IntPtr tx_entity_add(StateHandle state, uint id, NativeError* error);

    [DllImport(Library, CallingConvention = C)]
    public static extern ErrorCode tx_entity_remove(StateHandle state, uint id);

    [DllImport(Library, CallingConvention = C)]
    public static extern ErrorCode tx_entity_remove_all(StateHandle state);

    [DllImport(Library, CallingConvention = C)]
    public static extern ErrorCode tx_set_player(StateHandle state, uint id);

    [DllImport(Library, CallingConvention = C)]
    public static extern uint tx_player(StateHandle state);

    [DllImport(Library, CallingConvention = C)]
    public static extern ErrorCode tx_set_party_order(StateHandle state, uint[] ids, nuint count);

    [DllImport(Library, CallingConvention = C)]
    public static extern int tx_property(byte[] name);

    [DllImport(Library, CallingConvention = C)]
    public static extern ErrorCode tx_entity_set_number(
        IntPtr entity, int property, double number, NativeError* error);

    [DllImport(Library, CallingConvention = C)]
    public static extern ErrorCode tx_entity_set_text(
        IntPtr entity, int property, byte* text, nuint length, NativeError* error);

    [DllImport(Library, CallingConvention = C)]
    public static extern ErrorCode tx_entity_set_effects(
        IntPtr entity, StatusEffect[] effects, nuint count, NativeError* error);

    [DllImport(Library, CallingConvention = C)]
    public static extern ErrorCode tx_reply_text(IntPtr reply, byte[] text, nuint length);

    [DllImport(Library, CallingConvention = C)]
    public static extern void tx_reply_error(IntPtr reply, byte[] message);

    // ---- language.h ----

    [DllImport(Library, CallingConvention = C)]
    public static extern int tx_language_of(byte[] tag);

    [DllImport(Library, CallingConvention = C)]
    public static extern nuint tx_translate(int language, byte[] message, byte* text, nuint size);

    // ---- inspect.h ----

    [DllImport(Library, CallingConvention = C)]
    public static extern ErrorCode tx_lint(
        EngineHandle engine, Mode mode, byte[] source, nuint length, Visit report, IntPtr visit,
        IntPtr user);

    [DllImport(Library, CallingConvention = C)]
    public static extern ErrorCode tx_explain(
        VmHandle vm, ProgramHandle program, Visit report, IntPtr user, NativeResult* result,
        NativeError* error);

    [DllImport(Library, CallingConvention = C)]
    public static extern ErrorCode tx_program_reads(
        ProgramHandle program, Visit visit, IntPtr user);

    [DllImport(Library, CallingConvention = C)]
    public static extern nuint tx_vm_misses(VmHandle vm, Visit visit, IntPtr user);

    [DllImport(Library, CallingConvention = C)]
    public static extern NativeTopic* tx_topic_at(TopicKind kind, nuint index);

    [DllImport(Library, CallingConvention = C)]
    public static extern byte* tx_topic_extras(TopicKind kind, nuint index);

    [DllImport(Library, CallingConvention = C)]
    public static extern ErrorCode tx_complete(
        EngineHandle engine, StateHandle state, Mode mode, byte[] source, nuint length,
        Visit offer, IntPtr user);

    [DllImport(Library, CallingConvention = C)]
    public static extern ErrorCode tx_convert(
        EngineHandle engine, IntPtr inputs, Mode mode, byte[] source, nuint length, Write write,
        IntPtr user, NativeError* error);

    // ---- Reading a state back ----

    [DllImport(Library, CallingConvention = C)]
    public static extern void tx_state_visit(
        StateHandle state, Store store, Visit visit, IntPtr user);

    [DllImport(Library, CallingConvention = C)]
    public static extern byte tx_size(
        StateHandle state, Store store, byte[] name, nuint* columns, nuint* rows);

    [DllImport(Library, CallingConvention = C)]
    public static extern byte tx_get(
        StateHandle state, Store store, byte[] name, nuint column, nuint row, NativeItem* item);

    [DllImport(Library, CallingConvention = C)]
    public static extern IntPtr tx_entity_find(StateHandle state, uint id);

    [DllImport(Library, CallingConvention = C)]
    public static extern IntPtr tx_entity_next(StateHandle state, IntPtr entity);

    [DllImport(Library, CallingConvention = C)]
    public static extern byte* tx_property_name(int property);

    [DllImport(Library, CallingConvention = C)]
    public static extern PropertyType tx_property_type_of(int property);

    [DllImport(Library, CallingConvention = C)]
    public static extern double tx_entity_number(IntPtr entity, int property);

    [DllImport(Library, CallingConvention = C)]
    public static extern byte* tx_entity_text(IntPtr entity, int property);

    [DllImport(Library, CallingConvention = C)]
    public static extern StatusEffect* tx_entity_effects(IntPtr entity, nuint* count);

    [DllImport(Library, CallingConvention = C)]
    public static extern ErrorCode tx_state_read(
        StateHandle state, byte[] bytes, nuint length, Visit onName, IntPtr user,
        NativeError* error);

    [DllImport(Library, CallingConvention = C)]
    public static extern ErrorCode tx_state_write(
        StateHandle state, NativeBareName* names, nuint count, Write write, IntPtr user,
        NativeError* error);

    // ---- pack.h ----

    [DllImport(Library, CallingConvention = C)]
    public static extern PackHandle tx_pack_read(
        EngineHandle engine, byte[] bytes, nuint length, CodePage convert, IntPtr user,
        NativeError* error);

    [DllImport(Library, CallingConvention = C)]
    public static extern void tx_pack_free(IntPtr pack);

    [DllImport(Library, CallingConvention = C)]
    public static extern NativePart* tx_pack_root(PackHandle pack);

    [DllImport(Library, CallingConvention = C)]
    public static extern NativeAttribute* tx_part_attribute(NativePart* part, nuint index);

    [DllImport(Library, CallingConvention = C)]
    public static extern ErrorCode tx_check(
        EngineHandle engine, IntPtr[] packs, nuint count, Visit report, IntPtr user,
        NativeError* error);

    // ---- fight.h ----

    [DllImport(Library, CallingConvention = C)]
    public static extern LogHandle tx_log_new(EngineHandle engine, IntPtr warn, IntPtr user);

    [DllImport(Library, CallingConvention = C)]
    public static extern void tx_log_free(IntPtr log);

    [DllImport(Library, CallingConvention = C)]
    public static extern ErrorCode tx_log_feed(
        LogHandle log, byte[] bytes, nuint length, NativeError* error);

    [DllImport(Library, CallingConvention = C)]
    public static extern IntPtr tx_log_next(LogHandle log);

    [DllImport(Library, CallingConvention = C)]
    public static extern IntPtr tx_log_read_line(
        LogHandle log, byte[] text, nuint length, NativeError* error);

    [DllImport(Library, CallingConvention = C)]
    public static extern nuint tx_line_number(IntPtr line);

    [DllImport(Library, CallingConvention = C)]
    public static extern uint tx_line_type(IntPtr line);

    [DllImport(Library, CallingConvention = C)]
    public static extern double tx_line_time(IntPtr line);

    [DllImport(Library, CallingConvention = C)]
    public static extern byte* tx_line_network(IntPtr line, nuint* length);

    [DllImport(Library, CallingConvention = C)]
    public static extern byte* tx_line_parsed(IntPtr line, nuint* length);

    [DllImport(Library, CallingConvention = C)]
    public static extern WorldHandle tx_world_new(StateHandle state, IntPtr warn, IntPtr user);

    [DllImport(Library, CallingConvention = C)]
    public static extern void tx_world_free(IntPtr world);

    [DllImport(Library, CallingConvention = C)]
    public static extern ErrorCode tx_world_set_player(
        IntPtr world, byte[] nameOrId, NativeError* error);

    [DllImport(Library, CallingConvention = C)]
    public static extern ErrorCode tx_world_set_zone(
        IntPtr world, byte[] name, uint id, NativeError* error);

    [DllImport(Library, CallingConvention = C)]
    public static extern byte* tx_world_zone(IntPtr world);

    [DllImport(Library, CallingConvention = C)]
    public static extern uint tx_world_zone_id(IntPtr world);

    [DllImport(Library, CallingConvention = C)]
    public static extern ErrorCode tx_world_apply(IntPtr world, IntPtr line, NativeError* error);

    [DllImport(Library, CallingConvention = C)]
    public static extern void tx_world_set_time(IntPtr world, double time);

    [DllImport(Library, CallingConvention = C)]
    public static extern nuint tx_world_party(IntPtr world, uint* ids);

    [DllImport(Library, CallingConvention = C)]
    public static extern NativePull* tx_world_pull(IntPtr world);

    [DllImport(Library, CallingConvention = C)]
    public static extern Answer tx_world_answer(
        IntPtr world, byte* name, byte* index, byte* member, IntPtr reply);

    // ---- simulate.h ----

    [DllImport(Library, CallingConvention = C)]
    public static extern SimulatorHandle tx_simulator_new(
        EngineHandle engine, StateHandle state, IntPtr world, IntPtr report, IntPtr user);

    [DllImport(Library, CallingConvention = C)]
    public static extern void tx_simulator_free(IntPtr simulator);

    [DllImport(Library, CallingConvention = C)]
    public static extern ErrorCode tx_simulator_add_pack(
        SimulatorHandle simulator, PackHandle pack, NativeError* error);

    [DllImport(Library, CallingConvention = C)]
    public static extern ErrorCode tx_simulator_set_option(
        SimulatorHandle simulator, SimulatorOption option, byte on);

    [DllImport(Library, CallingConvention = C)]
    public static extern void tx_simulator_seed(SimulatorHandle simulator, ulong seed);

    [DllImport(Library, CallingConvention = C)]
    public static extern IntPtr tx_simulator_world(SimulatorHandle simulator);

    [DllImport(Library, CallingConvention = C)]
    public static extern ErrorCode tx_simulator_play(
        SimulatorHandle simulator, IntPtr line, NativeError* error);

    [DllImport(Library, CallingConvention = C)]
    public static extern ErrorCode tx_simulator_run_until(
        SimulatorHandle simulator, double time, NativeError* error);

    [DllImport(Library, CallingConvention = C)]
    public static extern double tx_simulator_time(SimulatorHandle simulator);

    [DllImport(Library, CallingConvention = C)]
    public static extern double tx_simulator_next_due(SimulatorHandle simulator);

    [DllImport(Library, CallingConvention = C)]
    public static extern ErrorCode tx_simulator_watch(SimulatorHandle simulator, IntPtr trigger);

    [DllImport(Library, CallingConvention = C)]
    public static extern ErrorCode tx_simulator_why(
        SimulatorHandle simulator, IntPtr trigger, Visit report, IntPtr user);
}
