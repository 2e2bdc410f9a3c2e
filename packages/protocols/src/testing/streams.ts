import { expect } from 'chai';
import { lastValueFrom, toArray } from 'rxjs';
import { emptyConversation, isAgentEvent, reduceConversation } from '#core';
import { decode } from '#sources';

export const sse = (...events) =>
  events
    .map((event) => `data: ${typeof event === 'string' ? event : JSON.stringify(event)}\n\n`)
    .join('');

export const named = (...events) =>
  events.map(([name, data]) => `event: ${name}\ndata: ${JSON.stringify(data)}\n\n`).join('');

export const ndjson = (...events) => events.map((event) => `${JSON.stringify(event)}\n`).join('');

export const bytes = (text) => new TextEncoder().encode(text);

/** Cuts text or bytes into pieces of the given sizes, used in turn. */
export function cut(whole, sizes) {
  const pieces = [];
  for (let start = 0; start < whole.length;) {
    const end = start + sizes[pieces.length % sizes.length];
    pieces.push(whole.slice(start, end));
    start = end;
  }
  return pieces;
}

export const chunk = (delta, finish_reason = null) => ({
  id: 'c1',
  object: 'chat.completion.chunk',
  model: 'gpt',
  choices: [{ index: 0, delta, finish_reason }],
});

export const chatStream = (...texts) =>
  sse(...texts.map((content) => chunk({ content })), chunk({}, 'stop'), '[DONE]');

/** A stream that gives these chunks and then stays open. */
export function openStream(...chunks) {
  const source = { isCancelled: false };
  source.stream = new ReadableStream({
    start(controller) {
      source.push = (text) => controller.enqueue(bytes(text));
      chunks.forEach(source.push);
    },
    cancel: () => void (source.isCancelled = true),
  });
  return source;
}

/** What a test wants to know of a reply. */
export function describeReply(reply) {
  const of = (type) => reply.parts.filter((part) => part.type === type);
  const joined = (type) =>
    of(type)
      .map(({ text }) => text)
      .join('');
  const calls = of('tool').map(({ name, input }) => ({ name, input }));
  return { ...reply, of, text: joined('text'), thinking: joined('thinking'), calls };
}

export async function reduceAll(source) {
  const events = await lastValueFrom(source.pipe(toArray()));
  const conversation = events.reduce(reduceConversation, emptyConversation);
  const reply = describeReply(conversation.messages.at(-1) ?? conversation.live);
  return { ...reply, events, conversation };
}

/** Decodes and reduces a body, checking the contract that every stream must keep. */
export async function read(body, options = {}) {
  const diagnostics = [];
  const onDiagnostic = (diagnostic) => diagnostics.push(diagnostic);
  const result = await reduceAll(decode(body, { ...options, onDiagnostic }));
  const types = result.events.map(({ type }) => type);
  expect(types.filter((type) => type.startsWith('run.'))).to.deep.equal([
    'run.started',
    'run.ended',
  ]);
  expect(types.at(-1)).to.equal('run.ended');
  for (const event of result.events) isAgentEvent(event, ({ message }) => expect.fail(message));
  return { ...result, diagnostics };
}
