// A2A's JSON-RPC binding. A session is one context, and a task that asks for input gets the next prompt.
import { createId, type Message } from '#core';
import { object, parseJson, textOf, type Fields } from '#protocols';
import type { Line, Service } from './service.js';

const dialects = {
  '0.3': {
    stream: 'message/stream',
    send: 'message/send',
    subscribe: 'tasks/resubscribe',
    get: 'tasks/get',
    cancel: 'tasks/cancel',
    message: { kind: 'message', role: 'user' },
    text: (text: string): Fields => ({ kind: 'text', text }),
    file: (name: unknown, mimeType: string, uri?: string, bytes?: string): Fields => ({
      kind: 'file',
      file: { name, mimeType, uri, bytes },
    }),
  },
  '1.0': {
    stream: 'SendStreamingMessage',
    send: 'SendMessage',
    subscribe: 'SubscribeToTask',
    get: 'GetTask',
    cancel: 'CancelTask',
    message: { role: 'ROLE_USER' },
    text: (text: string): Fields => ({ text }),
    file: (filename: unknown, mediaType: string, url?: string, raw?: string): Fields => ({
      filename,
      mediaType,
      url,
      raw,
    }),
  },
};

type Dialect = (typeof dialects)[keyof typeof dialects];
type Method = 'stream' | 'send' | 'subscribe' | 'get' | 'cancel';

const codes = { unsupported: -32004, wrongVersion: -32009, noMethod: -32601 };

const factsOf = (message: Message | null | undefined): Fields => object(message?.native?.a2a);

function partsOf(prompt: Message, { text, file }: Dialect): Fields[] {
  const files = prompt.parts.flatMap((part): Fields[] => {
    if (part.type !== 'file') return [];
    const head = /^data:[^,]*;base64,/.exec(part.url)?.[0];
    return [
      file(
        part.name,
        part.mediaType,
        head ? undefined : part.url,
        head && part.url.slice(head.length),
      ),
    ];
  });
  return textOf(prompt) ? [text(textOf(prompt)), ...files] : files;
}

async function errorIn(response: Response): Promise<Fields> {
  if (!response.headers.get('content-type')?.includes('json')) return {};
  return object(object(parseJson(await response.clone().text())).error);
}

export function createA2a(): Service {
  // 0.3 goes first because it needs no header, which a browser would have to ask leave for.
  let version: keyof typeof dialects = '0.3';
  let canStream = true;

  /** A server refuses the other version before it does anything, so it is safe to try both. */
  async function call(
    line: Line,
    method: Method,
    paramsFor: (dialect: Dialect, added: Fields) => Fields,
  ): Promise<Response> {
    const send = (tried: typeof version): Promise<Response> => {
      const dialect = dialects[tried];
      const body = (added: Fields): Fields => ({
        jsonrpc: '2.0',
        id: createId(),
        method: dialect[method],
        params: paramsFor(dialect, added),
      });
      const accept = /stream|subscribe/.test(method) ? 'text/event-stream' : 'application/json';
      return line.send('', body, { accept, ...(tried === '1.0' && { 'a2a-version': tried }) });
    };
    const isRefused = async (response: Response): Promise<boolean> =>
      [codes.noMethod, codes.wrongVersion].includes(Number((await errorIn(response)).code));
    const first = await send(version);
    if (!(await isRefused(first))) return first;
    const other = version === '0.3' ? '1.0' : '0.3';
    const second = await send(other);
    if (!(await isRefused(second))) version = other;
    return second;
  }

  return {
    async post({ request: { messages, trigger } }, line, note) {
      const prompt = messages.findLast(({ role }) => role === 'user');
      const { contextId } = factsOf(messages.findLast((message) => factsOf(message).contextId));
      const last = factsOf(messages.findLast(({ role }) => role === 'assistant'));
      // A task takes one answer, so a second version of that answer starts a new task.
      const continues =
        /-required$/.test(String(last.state)) && trigger === 'send' && !prompt?.version;
      const taskId = continues ? last.taskId : undefined;
      if (continues) note({ contextId, taskId, earlierArtifacts: last.artifacts });
      const messageId = createId();
      const paramsFor = (dialect: Dialect, added: Fields): Fields => ({
        ...added,
        message: {
          ...dialect.message,
          messageId,
          contextId,
          taskId,
          parts: prompt && partsOf(prompt, dialect),
        },
      });
      if (canStream) {
        const response = await call(line, 'stream', paramsFor);
        const { code, message } = await errorIn(response);
        canStream = !(code === codes.unsupported && /stream/i.test(String(message)));
        if (canStream) return response;
      }
      return call(line, 'send', paramsFor);
    },

    async rejoin(_, reply, line) {
      const { taskId: id } = factsOf(reply);
      if (!id) return undefined;
      // A task that has ended cannot be subscribed to, or gives a stream that never closes.
      const task = await call(line, 'get', () => ({ id }));
      const { status } = object(object(parseJson(await task.clone().text())).result);
      const isUnderWay = /submitted|working/i.test(String(object(status).state));
      return isUnderWay ? call(line, 'subscribe', () => ({ id })) : task;
    },

    async cancel(_, reply, line) {
      const { taskId: id } = factsOf(reply);
      if (!id) return;
      const response = await call(line, 'cancel', () => ({ id }));
      const { message } = await errorIn(response);
      if (message || !response.ok)
        throw new Error(String(message ?? `The server answered ${response.status}.`));
    },
  };
}
