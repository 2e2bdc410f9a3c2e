import { createId, type AgentEvent, type Message, type SessionInfo } from '#core';
import { estimateTokens, summaryInstruction } from '../runner/compaction.js';
import { holdsToolImages } from '../runner/tool-files.js';
import { sleep } from '../models/client.js';
import type { Model, ModelRequest } from '../models/model.js';
import { commandLines, errands, scenarios, suggestedCommands } from './scenarios.js';
import { byOutcome, type Beat, type Scenario } from './script.js';
import { tour } from './tour.js';

const offeredWith = (has: (tool: string) => boolean): Scenario[] =>
  scenarios.filter(({ needs = [] }) => needs.every(has));

/** What an empty session shows. The commands are the workbench's, and name the default agents. */
export function demoWelcome(
  options: { readonly missingTools?: readonly string[]; readonly withCommands?: boolean } = {},
): Pick<SessionInfo, 'greeting' | 'suggestions'> {
  const offered = offeredWith((tool) => !options.missingTools?.includes(tool));
  return {
    greeting: 'The demo model is scripted. Its tools are real, and work on a scratch project.',
    suggestions: [
      ...offered.map(({ prompt }) => prompt),
      ...(options.withCommands ? suggestedCommands : []),
    ],
  };
}

const plain = (text: string): string =>
  text
    .toLowerCase()
    .replace(/[^\p{L}]+/gu, ' ')
    .trim();

/** `Call server__tool {"a": 1}` makes that call, so that an MCP server can be tried without a key. */
function directCall(prompt: string): Scenario | undefined {
  const [, call, json = '{}'] = /^\s*call\s+([\w-]+__[\w-]+)\s*(\{.*)?$/is.exec(prompt) ?? [];
  if (!call) return undefined;
  const words = {
    done: 'That is what it returned.',
    denied: 'It was not run.',
    failed: 'It failed.',
  };
  try {
    const input: unknown = JSON.parse(json);
    return { prompt, steps: [() => [{ call, input }], (stage) => byOutcome(stage, words)] };
  } catch {
    return { prompt, steps: [() => [{ say: 'What follows the name of the tool must be JSON.' }]] };
  }
}

async function beatsFor({
  system,
  messages,
  tools,
}: ModelRequest): Promise<{ beats: readonly Beat[]; next: string[] }> {
  if (system === summaryInstruction) {
    return {
      beats: [{ say: 'The user is trying out the scripted demo on the tally project.' }],
      next: [],
    };
  }
  const prompt = messages.findLast(
    (message) => message.role === 'user' && !holdsToolImages(message),
  ) as Message;
  const asked = prompt.parts.findLast((part) => part.type === 'text') as
    { text: string } | undefined;
  // A loop adds injected messages as paragraphs of their own.
  const [firstParagraph = ''] = (asked?.text ?? '').split('\n\n');
  const isAsked = (known: Scenario): boolean => plain(known.prompt) === plain(firstParagraph);
  const offered = offeredWith((tool) => tools.some(({ name }) => name === tool));
  const errand: Scenario | undefined =
    Object.values(errands).find(isAsked) ?? directCall(asked?.text ?? '');
  const known = errand ?? offered.find(isAsked);
  const before = messages[messages.indexOf(prompt) - 1];
  if (!known && before?.outcome === 'done' && before.finishReason === 'tool-calls') {
    return {
      beats: [{ say: 'I read that between two steps, and will leave the rest undone.' }],
      next: [],
    };
  }
  const scenario = tools.length === 0 ? commandLines : (known ?? tour);

  const reply = messages.slice(messages.indexOf(prompt) + 1).flatMap(({ parts }) => parts);
  const step = reply.filter(({ type }) => type === 'step').length;
  const beats = await scenario.steps[Math.min(step, scenario.steps.length - 1)]?.({
    calls: reply.filter((part) => part.type === 'tool'),
    hasHistory: messages[0] !== prompt,
    isCompacted: prompt.id === 'summary',
  });
  const place = offered.indexOf(scenario);
  const isLast = place >= 0 && step >= scenario.steps.length - 1;
  const following = [...offered.slice(place + 1), ...offered.slice(0, place)].slice(0, 3);
  return { beats: beats ?? [], next: isLast ? following.map(({ prompt }) => prompt) : [] };
}

/** Cuts text about as a tokenizer would, and never inside a character. */
const piecesOf = (text: string): string[] => text.match(/[^]{1,6}/gu) ?? [];

function eventsOf(beat: Beat): AgentEvent[] {
  if ('fail' in beat)
    return [{ type: 'run.ended', outcome: 'failed', error: { message: beat.fail } }];
  if ('cite' in beat) return [{ type: 'source', ...beat.cite, markBack: 0 }];
  if ('call' in beat) {
    const callId = createId();
    const input = piecesOf(JSON.stringify(beat.input));
    return [
      { type: 'tool.start', callId, name: beat.call },
      ...input.map((delta) => ({ type: 'tool.input', callId, delta }) as const),
      { type: 'tool.ready', callId },
    ];
  }
  const [kind, text] =
    'think' in beat ? (['thinking', beat.think] as const) : (['text', beat.say] as const);
  return piecesOf(text).map((delta) => ({ type: 'message.delta', kind, delta }));
}

/** A scripted model that needs no key. It expects `sampleProject` as its workspace. */
export function demoModel({ msPerToken = 20 } = {}): Model {
  return async function* (request, { signal }) {
    const { beats, next } = await beatsFor(request);
    const events = beats.flatMap(eventsOf);
    await sleep(15 * msPerToken, signal);
    if (events[0]?.type !== 'run.ended') yield { type: 'message.start', model: 'scripted demo' };
    for (const event of events) {
      yield event;
      if (msPerToken > 0) await sleep(msPerToken, signal);
    }
    yield {
      type: 'usage',
      inputTokens: Math.round(estimateTokens(request)),
      outputTokens: events.length,
    };
    yield {
      type: 'message.end',
      finishReason: beats.some((beat) => 'call' in beat) ? 'tool-calls' : 'stop',
    };
    if (next.length > 0) yield { type: 'custom', name: 'suggestions', data: next };
  };
}
