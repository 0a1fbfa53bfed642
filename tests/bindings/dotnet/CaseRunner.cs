using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Text;

namespace Trigex.Tests;

/// <summary>Carries out the commands of tests/hosts/run_cases.py, for one case.</summary>
internal sealed class CaseRunner : IDisposable
{
    private readonly Engine engine = new();
    private readonly State state;
    private readonly Dictionary<int, double> inputs = [];
    private readonly List<Entity> entities = [];

    private CaseRunner() => state = new State(engine);

    private Entity LastEntity => entities[entities.Count - 1];

    public static int Run()
    {
        using var input = new StreamReader(Console.OpenStandardInput());
        using var output = new StreamWriter(Console.OpenStandardOutput());
        while (input.Peek() >= 0)
        {
            using var runner = new CaseRunner();
            while (runner.Obey(input.ReadLine()!.Split('\t'), output))
            {
            }
        }
        return 0;
    }

    public void Dispose()
    {
        state.Dispose();
        engine.Dispose();
    }

    private static string FromHex(string hex) => Encoding.UTF8.GetString(Enumerable
        .Range(0, hex.Length / 2).Select(i => Convert.ToByte(hex.Substring(2 * i, 2), 16))
        .ToArray());

    private static string Describe(Result result) => result.Kind switch
    {
        ResultKind.Number => FormattableString.Invariant($"number {result.X:G17}"),
        ResultKind.Vector => FormattableString.Invariant($"vector {result.X:G17} {result.Y:G17}"),
        _ => "text " + BitConverter.ToString(Encoding.UTF8.GetBytes($"{result}")).Replace("-", ""),
    };

    /// <summary>Returns whether the case goes on.</summary>
    private bool Obey(string[] line, TextWriter output)
    {
        string[] field = line.Skip(1).Select(FromHex).ToArray();
        double Number(int index) => double.Parse(field[index], CultureInfo.InvariantCulture);
        Store Where() => (Store)Number(0);
        switch (line[0])
        {
            case "number": inputs[engine.BindNumber(field[0])] = Number(1); break;
            case "vector":
                int slot = engine.BindVector(field[0]);
                (inputs[slot], inputs[slot + 1]) = (Number(1), Number(2));
                break;
            case "set": state.Set(Where(), field[1], field[2]); break;
            case "empty": state.SetEmpty(Where(), field[1]); break;
            case "push": state.Push(Where(), field[1], field[2]); break;
            case "key": state.SetKey(Where(), field[1], field[2], field[3]); break;
            case "cell":
                state.SetCell(Where(), field[1], (int)Number(2), (int)Number(3), field[4]);
                break;
            case "entity": entities.Add(new Entity((uint)Number(0))); break;
            case "property": LastEntity[field[0]] = field[1]; break;
            case "status":
                var effect =
                    new StatusEffect((ushort)Number(0), (float)Number(2), (ushort)Number(1));
                LastEntity.Statuses = [.. LastEntity.Statuses ?? [], effect];
                break;
            case "player": state.PlayerId = (uint)Number(0); break;
            case "run":
                entities.ForEach(state.UpdateEntity);
                output.WriteLine(Evaluate(field[1], (Mode)Number(0), paste: false));
                output.WriteLine(Evaluate(field[1], (Mode)Number(0), paste: true));
                return false;
            default: throw new InvalidDataException($"unknown command {line[0]}");
        }
        return true;
    }

    private string Evaluate(string source, Mode mode, bool paste)
    {
        using var evaluator = new Evaluator(engine, state) { AlwaysPaste = paste };
        foreach (KeyValuePair<int, double> input in inputs)
            evaluator.SetInput(input.Key, input.Value);
        try
        {
            using CompiledExpression expression = engine.Compile(source, mode);
            return Describe(evaluator.Evaluate(expression));
        }
        catch (TrigexException exception)
        {
            return $"error {(int)exception.Code}";
        }
    }
}
