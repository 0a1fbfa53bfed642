// The package's entry, and its types. Node enters through node.ts.

import { Engine } from './engine.js';
import { download, loadModule } from './module.js';
import type { EngineOptions } from './types.js';

export type { PackFinding, Review, ReviewOptions } from './check.js';
export type { Column, ColumnResults, Columns } from './columns.js';
export type { Arity, Engine } from './engine.js';
export { type ErrorCode, type PastedText, type Span, TrigexError } from './error.js';
export type { Drawing } from './floor.js';
export type {
  Completion, Finding, Meaning, Read, Segment, Signature, Syntax, Topic,
} from './inspect.js';
export type { Pack, Repository } from './pack.js';
export type { PackTest, TestFailure, TestPlan, TestRun, TestSummary } from './pack-test.js';
export type { Attribute, Part } from './part.js';
export type { CompileOptions, Explanation, Formula, Mode, Program, Template } from './program.js';
export type { Regex } from './regex.js';
export type { Firing, Report } from './report.js';
export type { Aura, Line, Pull, Simulator, SimulatorOptions } from './simulator.js';
export type { State } from './state.js';
export type { ExpectedEffect, Row, Timeline, TimelinePlan, TimelineSummary } from './timeline.js';
export type {
  EngineOptions, Entity, EntityId, FileContent, Host, Keyed, Limits, StateFile, StatusEffect, Store,
  Stored, Stores, Text, Variables, Vector,
} from './types.js';

/** Loads the library and makes an engine with an empty state. All else is synchronous. */
export async function createEngine(options: EngineOptions = {}): Promise<Engine> {
  return Engine.start(await loadModule(options.wasm, download), options);
}
