/**
 * Plays a log's bytes to a pack, and gives the effects as tests/bindings/same_timeline.py compares
 * them. It needs nothing of Node's and no other function, so a browser can run its source.
 */
export function playCase(engine, packFile, log, player, seats) {
  engine.state.load({});
  const pack = engine.pack(packFile);
  const simulator = engine.simulator({ packs: [pack], seats });
  const timeline = simulator.timeline();
  timeline.start({ player: player || undefined });
  const rows = [...timeline.feed(log), ...timeline.feed(null)];
  simulator.dispose();
  return rows.filter(({ type }) => type === 'effect')
    .map(({ time, triggerName, kind, name, text }) => [time, triggerName, kind, name, text]);
}
