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
    public static extern ErrorCode tx_lint(
        EngineHandle engine, Mode mode, byte[] source, nuint length, FindingCallback report,
        IntPtr visit, IntPtr user);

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
        VmHandle vm, ProgramHandle program, IntPtr[] inputs, nuint inputCount, nuint rows,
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
        IntPtr entity, int property, byte[] text, nuint length, NativeError* error);

    [DllImport(Library, CallingConvention = C)]
    public static extern ErrorCode tx_entity_set_effects(
        IntPtr entity, StatusEffect[] effects, nuint count, NativeError* error);

    [DllImport(Library, CallingConvention = C)]
    public static extern ErrorCode tx_reply_text(IntPtr reply, byte[] text, nuint length);

    [DllImport(Library, CallingConvention = C)]
    public static extern void tx_reply_error(IntPtr reply, byte[] message);
}
