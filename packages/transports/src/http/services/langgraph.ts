// The API of LangGraph's server: a thread for each session, and a run for each request.
import type { Message, RunRequest } from '#core';
import {
  loadResumeFields,
  object,
  objects,
  toChatMessages,
  type Fields,
  type Turn,
} from '#protocols';
import type { Line, Service } from './service.js';

const streamed = { accept: 'text/event-stream' };
const uuid = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i;

const idsOf = (reply: Message | null | undefined): { threadId?: string; runId?: string } =>
  reply?.native?.langgraph ?? {};

const isUnderWay = ({ status }: Fields): boolean => status === 'pending' || status === 'running';

/** Undefined if there is no such thing. Any other refusal throws, in the server's words. */
async function read(sending: Promise<Response>): Promise<unknown> {
  const response = await sending;
  if (response.ok) return response.json();
  const { status } = response;
  const said = (await response.text()).slice(0, 500);
  if (status === 404) return undefined;
  throw Object.assign(new Error(`The server answered ${status}: ${said}`), { status });
}

/** The last checkpoint of a thread, or of one of its runs. */
async function lastCheckpoint(
  line: Line,
  threadId: string,
  runId?: string,
): Promise<Fields | undefined> {
  const query = { limit: 1, metadata: runId && { run_id: runId } };
  return objects(await read(line.send(`/threads/${threadId}/history`, query)))[0];
}

/** Results for calls that a Stop left without one, since a model refuses a thread that has such. */
function missingResults({ values }: Fields): Fields[] {
  const messages = objects(object(values).messages);
  const answered = new Set(messages.map((message) => message.tool_call_id));
  const content = 'This call was interrupted before it finished.';
  return objects(messages.findLast(({ type }) => type !== 'tool')?.tool_calls)
    .filter(({ id }) => !answered.has(id))
    .map(({ id, name }) => ({ role: 'tool', tool_call_id: id, name, content }));
}

/** A prompt keeps its id, so that a thread that has it already does not get it twice. */
const inputOf = (messages: readonly Message[]): unknown[] =>
  messages.flatMap((message) =>
    toChatMessages([message]).map((sent) => ({
      ...sent,
      content: sent.content ?? '',
      id: message.role === 'user' ? message.id : undefined,
    })),
  );

/** Where a new turn goes: after the last reply on its branch, or else in a new thread. */
async function place(
  request: RunRequest,
  line: Line,
): Promise<{ threadId: string; fields: Fields }> {
  const { messages, sessionId, trigger } = request;
  const index = messages.findLastIndex((message) => idsOf(message).runId);
  const { threadId, runId } = idsOf(messages[index]);
  const head = threadId && (await lastCheckpoint(line, threadId));
  if (head) {
    // After a regeneration, an edit or a change of version, the thread's head is on another branch.
    const isElsewhere = (object(head.metadata).run_id ?? runId) !== runId;
    const base = isElsewhere ? await lastCheckpoint(line, threadId, runId) : head;
    if (base) {
      const input = { messages: [...missingResults(base), ...inputOf(messages.slice(index + 1))] };
      const { checkpoint_id } = object(base.checkpoint);
      return { threadId, fields: { input, ...(isElsewhere && { checkpoint_id }) } };
    }
  }
  // A session that is named after a thread carries on in it, whatever the page holds of it.
  const isOwn =
    uuid.test(sessionId) && index < 0 && trigger === 'send' && !messages.at(-1)?.version;
  const wanted = isOwn ? { thread_id: sessionId, if_exists: 'do_nothing' } : {};
  const { thread_id: id, values } = object(await read(line.send('/threads', wanted)));
  if (typeof id !== 'string') throw new Error('There is no LangGraph server at this address.');
  const isKnown = objects(object(values).messages).length > 0;
  return {
    threadId: id,
    fields: { input: { messages: inputOf(messages.slice(isKnown ? -1 : 0)) } },
  };
}

/** A graph's stream need not mark its end, so the server is asked whether one that closed was whole. */
function checked(
  response: Response,
  line: Line,
  runPath = response.headers.get('content-location'),
): Response {
  const path = /\/threads\/[^/]+\/runs\/[^/?]+/.exec(runPath ?? '')?.[0];
  if (!response.ok || !response.body || !path) return response;
  const check = new TransformStream({
    async flush(): Promise<void> {
      const run = await read(line.send(path)).catch(() => undefined);
      if (isUnderWay(object(run))) throw new TypeError('the run is still going');
    },
  });
  return new Response(response.body.pipeThrough(check), response);
}

/** A run that has ended has no stream left, so its last state is put as one. */
async function replay(line: Line, threadId: string, run: Fields): Promise<Response> {
  const { values, tasks } = (await lastCheckpoint(line, threadId, String(run.run_id))) ?? {};
  const interrupts = objects(tasks).flatMap((task) => objects(task.interrupts));
  const error = objects(tasks).find((task) => task.error)?.error;
  const events = [
    ['values', { ...object(values), ...(interrupts.length > 0 && { __interrupt__: interrupts }) }],
    ['end', { status: 'success' }],
    ...(error ? [['error', { message: error }]] : []),
    ...(interrupts.length > 0 ? [] : [['end', { status: run.status }]]),
  ];
  return new Response(
    events.map(([name, data]) => `event: ${name}\ndata: ${JSON.stringify(data)}\n\n`).join(''),
  );
}

async function runsUnderWay(line: Line, threadId: string): Promise<Fields[]> {
  const lists = ['running', 'pending'].map((status) =>
    read(line.send(`/threads/${threadId}/runs?status=${status}`)),
  );
  return (await Promise.all(lists)).flatMap(objects).filter(isUnderWay);
}

export const createLangGraph = (): Service => ({
  async post(turn: Turn, line, note) {
    const { threadId, fields } = turn.decisions
      ? { threadId: idsOf(turn.reply).threadId, fields: (await loadResumeFields())(turn) }
      : await place(turn.request, line);
    if (!fields) return new Response(null);
    note({ threadId, runId: null });
    const body = ({ input, metadata, ...added }: Fields): Fields => ({
      assistant_id: 'agent',
      stream_mode: ['messages-tuple', 'updates', 'values', 'custom'],
      stream_subgraphs: true,
      stream_resumable: true,
      // A reload must not stop the run. Stop cancels it by name.
      on_disconnect: 'continue',
      multitask_strategy: 'enqueue',
      ...added,
      ...fields,
      ...(fields.input ? { input: { ...object(input), ...fields.input } } : {}),
      metadata: { ...object(metadata), liveturn_run: turn.request.runId },
    });
    return checked(await line.send(`/threads/${threadId}/runs/stream`, body, streamed), line);
  },

  async rejoin({ messages, sessionId }, reply, line) {
    const { threadId = uuid.test(sessionId) ? sessionId : undefined } = idsOf(
      [...messages, reply].findLast((message) => idsOf(message).threadId),
    );
    if (!threadId) return undefined;
    const { runId } = idsOf(reply);
    const run = object(
      runId
        ? await read(line.send(`/threads/${threadId}/runs/${runId}`))
        : (await runsUnderWay(line, threadId))[0],
    );
    if (!run.run_id) return undefined;
    if (!isUnderWay(run)) return replay(line, threadId, run);
    const path = `/threads/${threadId}/runs/${String(run.run_id)}`;
    const headers = { ...streamed, 'last-event-id': '-1' };
    return checked(await line.send(`${path}/stream`, undefined, headers), line, path);
  },

  async cancel(request, reply, line) {
    const { threadId, runId } = idsOf(reply);
    if (!threadId) return;
    // A Stop can come before the server has named the run.
    const isOurs = ({ metadata }: Fields): boolean =>
      object(metadata).liveturn_run === request.runId;
    const id = runId ?? (await runsUnderWay(line, threadId)).find(isOurs)?.run_id;
    if (!id) return;
    const response = await line.send(`/threads/${threadId}/runs/${String(id)}/cancel`, {});
    await response.body?.cancel();
    // A run that waits at an interrupt has ended already.
    if (!response.ok && response.status !== 404 && response.status !== 409) {
      throw new Error(`The server answered ${response.status}.`);
    }
  },
});
