// A scripted model on loopback, behind the Chat Completions API. The last prompt chooses its lines.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

const calls = {
  Weather: ['get_weather', { city: 'Oslo' }],
  Broken: ['get_weather', { city: 'Atlantis' }],
  Book: ['book_table', { guests: 2 }],
  Research: ['research', { topic: 'fjords' }],
  Refund: ['transfer_to_Billing', {}],
};

const textOf = ({ content }) => content?.map?.(({ text }) => text).join('') ?? content;

function scriptFor(messages) {
  const prompts = messages.filter(({ role }) => role === 'user').map(textOf);
  const [word] = prompts.at(-1).split(/\W/);
  const last = messages.at(-1);
  if (textOf(messages[0]) === 'You research.') return { text: ['Fjords ', 'are deep.'] };
  if (last.role === 'tool') return { text: ['The tool said: ', textOf(last)] };
  if (word === 'Recall') return { text: [prompts.join(' / ')] };
  if (word === 'Slow') return { text: ['First half, ', 'second half.'], waits: true };
  if (word === 'Fail') return { error: 'The model is overloaded.' };
  if (!calls[word]) return { text: ['Hello ', 'there.'] };
  return { thinking: 'A tool knows.', text: ['Let me ', 'check. '], call: calls[word] };
}

/** `release()` lets a "Slow" reply finish, and `dropped` counts those that their client left. */
export async function startModel() {
  let count = 0;
  const model = { dropped: 0, release() {} };
  const server = createServer(async (request, response) => {
    const { messages, stream } = await json(request);
    const { thinking, text, call, error, waits } = scriptFor(messages);
    const type = stream && !error ? 'text/event-stream' : 'application/json';
    response.writeHead(error ? 400 : 200, { 'content-type': type });
    if (error) return response.end(JSON.stringify({ error: { message: error } }));

    const head = { id: `chatcmpl-${++count}`, model: 'scripted', created: 0 };
    const usage = { prompt_tokens: 10, completion_tokens: 5, total_tokens: 15 };
    const finish_reason = call ? 'tool_calls' : 'stop';
    const [name, input] = call ?? [];
    const toolCall = (args) => ({
      index: 0,
      id: `call_${count}`,
      type: 'function',
      function: { name, arguments: args },
    });
    if (!stream) {
      const message = {
        role: 'assistant',
        content: text.join(''),
        reasoning_content: thinking,
        tool_calls: call && [toolCall(JSON.stringify(input))],
      };
      const choices = [{ index: 0, message, finish_reason }];
      return response.end(JSON.stringify({ ...head, object: 'chat.completion', choices, usage }));
    }
    const send = (fields) =>
      response.write(
        `data: ${JSON.stringify({ ...head, object: 'chat.completion.chunk', ...fields })}\n\n`,
      );
    const write = (delta, end) => send({ choices: [{ index: 0, delta, finish_reason: end }] });
    write({ role: 'assistant', content: '', reasoning_content: thinking, reasoning: thinking });
    for (const [index, content] of text.entries()) {
      write({ content });
      if (!waits || index > 0) continue;
      response.on('close', () => (model.dropped += Number(!response.writableEnded)));
      await new Promise((resolve) => (model.release = resolve));
    }
    if (call) {
      const args = JSON.stringify(input);
      write({ tool_calls: [toolCall(args.slice(0, 1))] });
      write({ tool_calls: [{ index: 0, function: { arguments: args.slice(1) } }] });
    }
    write({}, finish_reason);
    send({ choices: [], usage });
    response.end('data: [DONE]\n\n');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => server.close().closeAllConnections();
  return Object.assign(model, { url: `http://127.0.0.1:${server.address().port}/v1`, close });
}
