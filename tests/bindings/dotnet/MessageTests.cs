using System;
using System.Linq;
using System.Text;

namespace Trigex.Tests;

internal static class MessageTests
{
    public static void MessagesFollowTheLanguageAndResultsDoNot() => InChinese(rig =>
    {
        TrigexException fault = Check.Fails(ErrorCode.Name, () => rig.Number("distanse(1, 2)"));
        Check.Equal(("未知的函数“distanse”", "是不是想写“distance”？"), (fault.Message, fault.Hint));
        Check.Equal("请给占位符加上括号：(${x})", rig.Engine.Lint("${x}^2", Mode.Formula).Single().Hint);
        Check.Equal("平方根。", Reference.Topics.First(topic => topic.Names[0] == "sqrt").Help);

        rig.State.Set(Store.Scalars, "a", "out of memory");
        using CompiledExpression template = rig.Engine.CompileTemplate("${v:a}");
        Explanation seen = rig.Evaluator.Explain(template);
        Check.Equal(("out of memory", "out of memory"), (rig.Text("${v:a}"), seen.Steps[0].Value));
    });

    public static void AFaultInAPackKeepsItsLine() => InChinese(rig => Check.Equal(
        "第 2 行：XML 格式有误：标签不配对",
        Check.Fails(ErrorCode.Syntax, () =>
            new Pack(rig.Engine, Encoding.UTF8.GetBytes("<TriggernometryExport>\n</a>")).Dispose()).Message));

    private static void InChinese(Action<Rig> test)
    {
        using var rig = new Rig();
        Messages.Language = "zh-CN";
        try
        {
            test(rig);
        }
        finally
        {
            Messages.Language = "en";
        }
    }
}
