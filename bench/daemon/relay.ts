// The floor: a bare `ws` server that passes each of the model's events on, unread and unstored.
import { request, type ClientRequest } from 'node:http';
import type { AddressInfo } from 'node:net';
import { WebSocketServer } from 'ws';

const server: WebSocketServer = new WebSocketServer({ host: '127.0.0.1', port: 0 }, () =>
  console.log(`http://127.0.0.1:${(server.address() as AddressInfo).port}/`),
);

server.on('connection', (socket) => {
  let upstream: ClientRequest | undefined;
  socket.on('close', () => upstream?.destroy());
  socket.on('message', (data) => {
    const { command } = JSON.parse(String(data));
    if (command?.type === 'stop') upstream?.destroy();
    if (command?.type !== 'send') return;
    upstream = request(`${process.argv[2]}/chat/completions`, { method: 'POST' }, (response) => {
      let rest = '';
      response.setEncoding('utf8').on('data', (text: string) => {
        const events = (rest + text).split('\n\n');
        rest = events.pop() ?? '';
        for (const event of events) socket.send(event.slice('data: '.length));
      });
    });
    upstream
      .on('error', () => undefined)
      .end(JSON.stringify({ messages: [{ content: command.prompt.text }] }));
  });
});
