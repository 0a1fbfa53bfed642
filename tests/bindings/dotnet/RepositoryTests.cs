using System.IO;
using System.Linq;

namespace Trigex.Tests;

/// <summary>A player's configuration file, with the packs that it subscribes to.</summary>
internal static class RepositoryTests
{
    private const string Folder = "tests/simulation/repository/";

    public static void TheySayWhatTheCommandSays()
    {
        using var rig = new Rig();
        using var simulator = new Simulator(rig.Engine, rig.State);
        using Pack configuration = Pack.Load(rig.Engine, Folder + "Triggernometry.config.xml");
        simulator.AddPack(configuration);
        foreach (Repository repository in configuration.Repositories)
            simulator.AddPack(repository.Read(File.ReadAllBytes(Folder + repository.Path)));
        using Stream log = File.OpenRead(Folder + "fight.log");
        Check.Equal(
            "Use sprint/Pendulum, go to A/Raidwide/Cogs, spread",
            string.Join("/", simulator.Play(log).Where(r => r.Verb != null).Select(r => r.Text)));
    }
}
