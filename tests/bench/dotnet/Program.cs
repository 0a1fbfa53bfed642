// Takes a log and packs, and prints a line for each effect, for hosts.c.

using Trigex;

using var engine = new Engine();
using var state = new State(engine);
using var simulator = new Simulator(engine, state) { AnyZone = true };
foreach (string path in args[1..])
    simulator.AddPack(Pack.Load(engine, path));

using var output = new StreamWriter(Console.OpenStandardOutput());
foreach (Report report in simulator.Play(File.OpenRead(args[0])))
{
    if (report.Type == ReportType.Effect)
        output.WriteLine(report.ToString().Replace('\n', ' '));
}
