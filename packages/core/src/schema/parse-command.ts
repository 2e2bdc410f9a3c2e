import * as v from 'valibot';
import { CommandError, type Command } from '../model/commands.js';
import type { Prompt } from '../model/conversation.js';
import { limits } from '../model/limits.js';
import { patchCommandSchemas } from '../model/patches.js';
import { isPlainJson } from '../model/plain-json.js';
import { parseReference } from '../model/references.js';
import {
  answer,
  describeIssue,
  notPlainJson,
  maybeAnything,
  maybeText,
  prompt,
  text,
} from './shapes.js';

const label = v.pipe(text, v.maxLength(500));
const maybeLabel = v.optional(label);
/** One line. A title of nothing but blanks counts as none given, while an empty one clears it. */
const title = v.pipe(
  text,
  v.maxLength(500, 'A title can have at most 500 characters.'),
  v.transform((given) =>
    /^[\s\p{DI}]+$/u.test(given) ? undefined : given.trim().replace(/\s+/g, ' '),
  ),
);
const wholeNumber = v.pipe(v.number(), v.safeInteger(), v.minValue(0));

const page = v.optional(
  v.object({
    context: v.array(v.object({ description: text, value: v.unknown() })),
    tools: v.array(
      v.object({ name: text, description: maybeText, parameters: v.optional(v.looseObject({})) }),
    ),
  }),
);

const commandSchema: v.GenericSchema<unknown, Command> = v.variant('type', [
  v.object({ type: v.literal('send'), prompt, page }),
  v.object({ type: v.literal('stop'), runId: maybeText }),
  v.object({ type: v.literal('answer'), askId: text, answer, page }),
  v.object({ type: v.picklist(['ask.claim', 'ask.release']), askId: text, by: text }),
  v.object({ type: v.literal('regenerate'), messageId: maybeText, page }),
  v.object({ type: v.literal('resume'), page }),
  v.object({ type: v.literal('queue.hold'), promptId: text, held: v.boolean() }),
  v.object({
    type: v.literal('queue.edit'),
    promptId: text,
    text,
    keep: v.optional(v.array(v.boolean())),
  }),
  v.object({ type: v.picklist(['queue.remove', 'queue.steer']), promptId: text }),
  v.object({ type: v.literal('queue.resume'), page }),
  v.object({ type: v.literal('branch.select'), messageId: text }),
  v.object({
    type: v.literal('feedback'),
    messageId: text,
    rating: v.nullable(v.picklist(['up', 'down'])),
    comment: v.optional(v.pipe(text, v.maxLength(limits.commentLength))),
  }),
  v.object({ type: v.literal('history.load'), before: text, path: v.optional(v.array(text)) }),
  v.object({
    type: v.literal('session.update'),
    info: v.object({ title: v.optional(title), agent: maybeLabel, model: maybeLabel }),
  }),
  v.object({
    type: v.literal('state.set'),
    state: v.nonOptional(v.unknown()),
    base: maybeAnything,
  }),
  v.object({ type: v.literal('setting.choose'), settingId: label, value: label }),
  v.object({
    type: v.literal('loop.start'),
    number: wholeNumber,
    prompt: text,
    intervalMs: wholeNumber,
    budget: wholeNumber,
  }),
  v.object({ type: v.literal('loop.control'), action: v.picklist(['suspend', 'resume', 'kill']) }),
  v.object({ type: v.literal('loop.inject'), text }),
  ...patchCommandSchemas,
]);

function checkLength(subject: string, value: unknown): void {
  if ((JSON.stringify(value)?.length ?? 0) <= limits.extrasLength) return;
  const limit = limits.extrasLength.toLocaleString('en');
  throw new CommandError('limit', `${subject} can be at most ${limit} characters of JSON.`);
}

/** A file that is stored counts as what it stands for. */
const filesLength = ({ files = [] }: Prompt): number =>
  files.reduce((length, { url }) => length + (parseReference(url) ?? url).length, 0);

/** Refuses a queue that these prompts would make too large. */
export function checkQueue(prompts: readonly Prompt[]): void {
  let size = 0;
  for (const prompt of prompts) {
    const files = prompt.files?.map(({ url, ...file }) => file);
    size += filesLength(prompt) + JSON.stringify({ ...prompt, files }).length;
  }
  if (size <= limits.queueSize) return;
  throw new CommandError(
    'limit',
    'The queue can hold at most 48 MB. Send this once a queued message has gone.',
  );
}

export function checkPrompt(prompt: Prompt): void {
  const { text, files = [], metadata } = prompt;
  checkLength("A message's metadata", metadata);
  if (!text.trim() && files.length === 0)
    throw new CommandError('invalid', 'The message is empty.');
  if (text.length > limits.promptLength) {
    const limit = limits.promptLength.toLocaleString('en');
    throw new CommandError('limit', `A message can have at most ${limit} characters.`);
  }
  if (files.length > limits.filesPerPrompt) {
    throw new CommandError('limit', `A message can have at most ${limits.filesPerPrompt} files.`);
  }
  if (filesLength(prompt) > limits.filesLength) {
    throw new CommandError('limit', 'The files of a message can be at most 20 MB together.');
  }
}

/** Returns the command without any fields it should not have, or throws a `CommandError`. */
export function parseCommand(value: unknown): Command {
  const result = v.safeParse(commandSchema, value, { abortEarly: true });
  if (!result.success) {
    throw new CommandError('invalid', `The command is malformed. ${describeIssue(result.issues)}`);
  }
  if (!isPlainJson(result.output))
    throw new CommandError('limit', `The command is refused. ${notPlainJson}`);
  if (result.output.type === 'send') checkPrompt(result.output.prompt);
  if (result.output.type === 'state.set') checkLength('The shared state', result.output.state);
  if ('page' in result.output) checkLength('What the page provides', result.output.page);
  return result.output;
}
