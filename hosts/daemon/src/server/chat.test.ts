import { describe, it } from 'node:test';
import {
  AbstractChat,
  DefaultChatTransport,
  lastAssistantMessageIsCompleteWithApprovalResponses,
  validateUIMessages,
} from 'ai';
import { expect } from 'chai';
import { say, textOf } from '#core/testing/manual-runner.js';
import { until } from '../../../../test/support/until.js';
import { embedDaemon, token } from '../testing/embedded.js';

class Chat extends AbstractChat {}

/** The AI SDK's own client, with the state that its React binding would keep. */
function sdkChat(url: string) {
  const state = {
    status: 'ready',
    error: undefined,
    messages: [],
    pushMessage: (message) => (state.messages = [...state.messages, message]),
    popMessage: () => (state.messages = state.messages.slice(0, -1)),
    replaceMessage: (index, message) =>
      (state.messages = state.messages.with(index, structuredClone(message))),
    snapshot: structuredClone,
  };
  const transport = new DefaultChatTransport({
    api: `${url}/chat`,
    headers: { authorization: `Bearer ${token}` },
  });
  return new Chat({
    id: 's',
    state,
    transport,
    sendAutomaticallyWhen: lastAssistantMessageIsCompleteWithApprovalResponses,
  });
}

async function* echo({ messages }) {
  yield say('Hm', { kind: 'thinking' });
  yield say(`You said ${textOf(messages.at(-1))}`);
}

describe('the AI SDK endpoint', () => {
  it('holds a conversation, with edits and regenerations as branches of the same session', async (test) => {
    const { url, daemon } = await embedDaemon(test, { runner: echo });
    const chat = sdkChat(url);
    await chat.sendMessage({ text: 'one' });
    await chat.sendMessage({ text: 'two' });
    await chat.regenerate();
    await chat.sendMessage({ text: 'TWO', messageId: chat.messages[2].id });
    await chat.regenerate();
    const { messages, shelved } = await daemon.sessions.read('s');
    expect(chat.messages.map(textOf))
      .to.deep.equal(['one', 'You said one', 'TWO', 'You said TWO'])
      .and.deep.equal(messages.map(textOf));
    expect(chat.lastMessage.parts.map(({ type }) => type)).to.deep.equal(['reasoning', 'text']);
    expect(shelved).to.have.length(4);
  });

  it('does the round trip for an approval within one run', async (test) => {
    async function* runner(_, { ask }) {
      yield { type: 'tool.start', callId: 'c', name: 'launch' };
      yield { type: 'tool.ready', callId: 'c', input: { n: 1 } };
      const { approved } = await ask({ id: 'q', kind: 'approval', callId: 'c' });
      yield { type: 'tool.end', callId: 'c', output: approved };
      yield say('Launched');
    }
    const chat = sdkChat((await embedDaemon(test, { runner })).url);
    await chat.sendMessage({ text: 'Go' });
    expect(chat.lastMessage.parts[0]).to.include({
      type: 'tool-launch',
      state: 'approval-requested',
    });
    await chat.addToolApprovalResponse({ id: 'q', approved: true });
    await until(() => textOf(chat.lastMessage) === 'Launched');
    expect(chat.lastMessage.parts[0]).to.include({ state: 'output-available', output: true });
    expect(chat.messages).to.have.length(2);
  });

  it('outlives a client that leaves, can be resumed, and stops when told to', async (test) => {
    const { url, run, request } = await embedDaemon(test);
    const [first, second] = [sdkChat(url), sdkChat(url)];
    expect((await request('GET', '/chat/s/stream')).status).to.equal(204);
    const sending = first.sendMessage({ text: 'Go' });
    const { output, context } = await run(0);
    output.next(say('Before, '));
    await until(() => first.messages[1]);
    await Promise.all([first.stop(), sending]);

    const resuming = second.resumeStream();
    await until(() => textOf(second.lastMessage) === 'Before, ');
    output.next(say('after'));
    await until(() => textOf(second.lastMessage) === 'Before, after');
    await request('POST', '/chat/s/stop');
    await resuming;
    expect(context.signal.aborted).to.equal(true);
  });

  it('answers with JSON or a stream as Accept says, and runs a repeated message once', async (test) => {
    const { request, daemon } = await embedDaemon(test, { runner: echo });
    const body = {
      id: 's',
      messages: [{ id: 'm', role: 'user', parts: [{ type: 'text', text: 'hi' }] }],
    };
    const post = (accept) => request('POST', '/chat', body, { accept });
    const [reply] = await validateUIMessages({
      messages: [await (await post('Application/JSON, */*')).json()],
    });
    expect(textOf(reply)).to.equal('You said hi');
    expect(await (await post('application/json;q=0.5, text/event-stream')).text())
      .to.include('You said hi')
      .and.include('[DONE]');
    expect((await post('image/png')).status).to.equal(406);
    expect((await daemon.sessions.read('s')).messages).to.have.length(2);
  });

  it("gives the client a failed run's cause", async (test) => {
    const chat = sdkChat(
      (await embedDaemon(test, { runner: () => Promise.reject(new Error('Out of credit')) })).url,
    );
    await chat.sendMessage({ text: 'Go' });
    expect(chat.error.message).to.equal('Out of credit');
  });
});
