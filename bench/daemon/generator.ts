// A Chat Completions server in a process of its own. It is open-loop: each delta carries the time
// at which it was due, and is sent then whether or not anyone downstream is keeping up.
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { now } from './clock.js';

export type GeneratorMessage = { port: number } | { closed: string; at: number };

interface Stream {
  readonly response: ServerResponse;
  readonly length: number;
  sent: number;
  due: number;
}

const gapMs = 10;
const streams = new Set<Stream>();
const tell = (message: GeneratorMessage): unknown => process.send?.(message);
const chunk = (delta: string, finish = 'null'): string =>
  `data: {"id":"c","object":"chat.completion.chunk","model":"m","choices":[{"index":0,"delta":${delta},"finish_reason":${finish}}]}\n\n`;

setInterval(() => {
  const time = now();
  for (const stream of streams) {
    for (; stream.due <= time && stream.sent < stream.length; stream.due += gapMs) {
      stream.response.write(chunk(`{"content":"<${stream.sent++}@${stream.due.toFixed(2)}>"}`));
    }
    if (stream.sent < stream.length) continue;
    stream.response.end(`${chunk('{}', '"stop"')}data: [DONE]\n\n`);
    streams.delete(stream);
  }
}, 1);

// The prompt is a name and the number of deltas wanted.
const server = createServer(async (request, response) => {
  // The daemon also asks for a list of models, and does without one.
  if (request.method !== 'POST') return void response.writeHead(404).end();
  const { messages } = (await json(request)) as { messages: { content: string }[] };
  const [name = '', length] = messages.at(-1)?.content.split(' ') ?? [];
  const stream = { response, length: Number(length), sent: 0, due: now() + Math.random() * gapMs };
  response.writeHead(200, { 'content-type': 'text/event-stream' }).flushHeaders();
  streams.add(stream);
  response.on('close', () => streams.delete(stream) && tell({ closed: name, at: now() }));
});
server.listen(0, '127.0.0.1', () => tell({ port: (server.address() as AddressInfo).port }));
process.on('disconnect', () => process.exit());
