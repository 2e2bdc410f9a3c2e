// The agents file, and the agents that a host has without one.
import * as v from 'valibot';
import { parseFile } from '../parse-file.js';

const price = v.pipe(v.number(), v.minValue(0));
const count = (least: number, most: number): v.GenericSchema<number> =>
  v.pipe(v.number(), v.integer(), v.minValue(least), v.maxValue(most));
const wholeLimit = v.optional(count(1, Number.MAX_SAFE_INTEGER));
const lowerCase = v.pipe(v.string(), v.toLowerCase());

const definition = v.strictObject({
  name: v.pipe(
    v.string(),
    v.regex(/^[\p{L}\p{N}_-]{1,40}$/u, 'Expected one word of at most 40 letters, digits, - or _'),
  ),
  description: v.optional(v.string()),
  prompt: v.optional(v.string()),
  model: v.optional(v.pipe(v.string(), v.nonEmpty())),
  /** Names in any letter case. By default, all that the host has. */
  tools: v.optional(v.array(v.pipe(lowerCase, v.nonEmpty()))),
  /** `commands` is for models without native tool calling, which write `/name` lines. */
  calls: v.optional(v.pipe(lowerCase, v.picklist(['native', 'commands']))),
  accent: v.optional(
    v.pipe(
      v.string(),
      v.regex(
        /^(#([\da-f]{3,4}|[\da-f]{6}|[\da-f]{8})|[a-z]+|(rgba?|hsla?|oklch|light-dark)\([\w\s#.,%/()-]+\))$/i,
        'Expected a CSS colour, such as #0a7d55',
      ),
    ),
  ),
  maxIterations: v.optional(count(1, 1000)),
  budget: v.optional(
    v.strictObject({
      modelCalls: wholeLimit,
      toolCalls: wholeLimit,
      bytes: wholeLimit,
      modelBytes: wholeLimit,
      cost: v.optional(v.pipe(v.number(), v.gtValue(0))),
    }),
  ),
  contextTokens: v.optional(count(1000, 100_000_000)),
  prices: v.optional(
    v.strictObject({
      input: price,
      output: price,
      cachedInput: v.optional(price),
      cacheWrite: v.optional(price),
      currency: v.optional(
        v.pipe(v.string(), v.toUpperCase(), v.regex(/^[A-Z]{3}$/, 'Expected a code such as USD')),
      ),
    }),
  ),
});

export type AgentDefinition = v.InferOutput<typeof definition>;

const list = v.pipe(
  v.array(definition),
  v.minLength(1, 'Expected at least one agent'),
  v.maxLength(100),
);

/** Checks the content of an agents file. An error names each field that is wrong. */
export function parseAgents(json: unknown): AgentDefinition[] {
  const agents = parseFile(json, 'agents', list);
  const names = agents.map(({ name }) => name.toLowerCase());
  const repeat = names.findIndex((name, index) => names.indexOf(name) < index);
  if (repeat >= 0)
    throw new Error(`agents[${repeat}].name: "${names[repeat]}" is taken by an earlier agent.`);
  return agents;
}

export const defaultAgents: readonly AgentDefinition[] = [
  { name: 'assistant', description: 'Reads, edits and runs things, asking first' },
  {
    name: 'reviewer',
    description: 'Reads and comments, and changes nothing',
    prompt: 'You review code. Read what you need, then report what is wrong and why, worst first.',
    tools: ['list', 'read', 'search', 'mem'],
    accent: 'light-dark(#0b7261, #5fd0b8)',
  },
  {
    name: 'scribe',
    description: 'Writes its calls as /command lines, for models without tool calling',
    calls: 'commands',
    accent: 'light-dark(#9a4a00, #f0b072)',
  },
];
