// Clearing the 800 bytes of a NativeError would take longer than evaluating most formulas.
[module: System.Runtime.CompilerServices.SkipLocalsInit]

namespace System.Runtime.CompilerServices;

/// <summary>The compiler knows this attribute by name; netstandard2.0 lacks it.</summary>
[AttributeUsage(AttributeTargets.Module)]
internal sealed class SkipLocalsInitAttribute : Attribute;
