using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Text.RegularExpressions;

namespace Trigex.Tests;

/// <summary>Plugins built for release 1.0 keep working. These tests are frozen.</summary>
internal static class ReleaseTests
{
    /// <summary>A compiled plugin needs the exact signatures, and each enum's numbers.</summary>
    public static void EveryPublicMemberIsStillThere()
    {
        string[] released = File.ReadAllLines("tests/bindings/dotnet/members-1.0.txt");
        Check.Equal(true, released.Length > 100);
        Check.Equal("", string.Join("\n", released.Except(Members())));
    }

    public static void AProgramOfThatReleaseRuns()
    {
        using var engine = new Engine();
        int x = engine.BindNumber("x");
        engine.BindFunction("half", 1, 1, args => args[0] / 2);
        using var state = new State(engine);
        using var evaluator = new Evaluator(engine, state);
        using var text =
            engine.CompileTemplate("${h} ${l:o[2]} ${_me.X} ${_entity[B].X} ${_since}");
        using var formula = engine.CompileFormula("half(x)");
        state.SetCaptures(Regex.Match("faces 0.8", @"faces (?<h>[-\d.]+)"));
        state.SetList(Store.Lists, "o", ["MT", "ST"]);
        state.UpdateEntity(new Entity(0x10FF0001) { ["ID"] = "10FF0001", ["X"] = 103.5f });
        state.PlayerId = 0x10FF0001;
        evaluator.Special = body => body == "_since" ? "3" : null;
        evaluator.ListEntities = () => [new Entity(0x40000001) { ["Name"] = "B", ["X"] = 7 }];
        Check.Equal("0.8 ST 103.5 7 3", evaluator.EvaluateText(text));

        double[] results = new double[2];
        evaluator.SetInput(x, 5);
        Check.Equal(2.5, evaluator.EvaluateNumber(formula));
        Check.Equal((0, 2.0), (evaluator.EvaluateColumns(formula, [[2, 4]], results), results[1]));
        Check.Equal(2, Check.Fails(ErrorCode.Name, () => engine.CompileFormula("1+sqr(2)")).Start);
    }

    internal static IEnumerable<string> Members() =>
        from type in typeof(Engine).Assembly.GetExportedTypes()
        from member in type.GetMembers(BindingFlags.Public | BindingFlags.Instance
            | BindingFlags.Static | BindingFlags.DeclaredOnly)
        where member is MethodBase or FieldInfo { IsLiteral: true }
        select Regex.Replace(
            $"{type.Name}.{member.Name}{Describe(member)}", @"\b(System|Trigex)[\w.]*\.", "");

    private static string Describe(ParameterInfo each) => $"{each.ParameterType} {each.Name}";

    private static string Describe(MemberInfo member) => member is MethodBase method
        ? $"({string.Join(", ", method.GetParameters().Select(Describe))})"
            + (method is MethodInfo function ? $" {function.ReturnType}" : "")
        : $" = {((FieldInfo)member).GetRawConstantValue()}";
}
