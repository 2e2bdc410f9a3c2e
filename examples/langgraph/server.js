// Serves the page, and relays the graph's own stream to it.
import { Readable } from 'node:stream';
import { Command } from '@langchain/langgraph';
import express from 'express';
import { graph } from './graph.js';

const app = express();
app.get('/', (_, response) => response.sendFile('index.html', { root: '.' }));
app.use('/liveturn', express.static('node_modules/liveturn/dist/bundle'));

app.post('/api/chat', express.json({ limit: '20mb' }), async ({ body }, response) => {
  const stop = new AbortController();
  response.on('close', () => stop.abort());
  const input = body.command ? new Command(body.command) : { messages: [['user', body.prompt]] };
  const stream = await graph.stream(input, {
    configurable: { thread_id: body.threadId },
    streamMode: ['messages', 'updates', 'values'],
    subgraphs: true,
    encoding: 'text/event-stream',
    signal: stop.signal,
  });
  Readable.from(stream).pipe(response.type('text/event-stream'));
});

const server = app.listen(process.env.PORT ?? 8000, '127.0.0.1', () =>
  console.log(`http://127.0.0.1:${server.address().port}/`),
);
