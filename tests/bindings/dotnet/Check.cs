using System;
using System.Collections.Generic;

namespace Trigex.Tests;

internal static class Check
{
    public static void Equal<T>(T expected, T actual)
    {
        if (!EqualityComparer<T>.Default.Equals(expected, actual))
            throw new InvalidOperationException($"expected <{expected}>, got <{actual}>");
    }

    public static T Throws<T>(Action action) where T : Exception
    {
        try
        {
            action();
        }
        catch (T exception)
        {
            return exception;
        }
        throw new InvalidOperationException($"expected a {typeof(T).Name}");
    }

    public static TrigexException Fails(ErrorCode code, Action action)
    {
        TrigexException exception = Throws<TrigexException>(action);
        Equal(code, exception.Code);
        return exception;
    }
}

/// <summary>An engine, a state and an evaluator.</summary>
internal sealed class Rig : IDisposable
{
    public Rig(Action<Engine>? setUp = null)
    {
        setUp?.Invoke(Engine);
        State = new State(Engine);
        Evaluator = new Evaluator(Engine, State);
    }

    public Engine Engine { get; } = new();
    public State State { get; }
    public Evaluator Evaluator { get; }

    public string Text(string template)
    {
        using CompiledExpression compiled = Engine.CompileTemplate(template);
        return Evaluator.EvaluateText(compiled);
    }

    public double Number(string formula)
    {
        using CompiledExpression compiled = Engine.CompileFormula(formula);
        return Evaluator.EvaluateNumber(compiled);
    }

    public void Dispose()
    {
        Evaluator.Dispose();
        State.Dispose();
        Engine.Dispose();
    }
}
