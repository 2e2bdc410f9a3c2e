import { describe, it } from 'node:test';
import {
  AbstractChat,
  DefaultChatTransport,
  lastAssistantMessageIsCompleteWithApprovalResponses,
  validateUIMessages,
} from 'ai';
import { expect } from 'chai';
import { say, textOf } from '#core/testing/manual-runner.js';
import { memoryStore } from '#hub';
import { until } from '../../../../test/support/until.js';
import { embedDaemon as embed, token } from '../testing/embedded.js';

/** Nothing here depends on the store, and SQLite's thread is slow to start. */
const embedDaemon = (test, options?) => embed(test, { store: memoryStore(), ...options });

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

  async function* asking({ messages }, { ask }) {
    if (textOf(messages.at(-1)) !== 'Go') return yield say('Fine');
    yield { type: 'tool.start', callId: 'c', name: 'launch' };
    yield { type: 'tool.ready', callId: 'c', input: {} };
    const { approved } = await ask({ id: 'q', kind: 'approval', callId: 'c' });
    if (approved) yield { type: 'tool.end', callId: 'c', output: 'Up' };
    yield say('Over');
  }

  it('denies a waiting call when the user types instead', async (test) => {
    const { url, daemon } = await embedDaemon(test, { runner: asking });
    const chat = sdkChat(url);
    await chat.sendMessage({ text: 'Go' });
    await chat.sendMessage({ text: 'No, wait' });
    expect([textOf(chat.lastMessage), chat.status]).to.deep.equal(['Fine', 'ready']);
    const { messages } = await daemon.sessions.read('s');
    expect(messages[1].parts[0].state).to.equal('denied');
  });

  it('asks one after another for approvals that wait at once', async (test) => {
    async function* runner(_, { ask }) {
      for (const callId of ['a', 'b']) {
        yield { type: 'tool.start', callId, name: 'launch' };
        yield { type: 'tool.ready', callId, input: {} };
      }
      await Promise.all(['a', 'b'].map((id) => ask({ id, kind: 'approval', callId: id })));
      for (const callId of ['a', 'b']) yield { type: 'tool.end', callId, output: 'Up' };
    }
    const chat = sdkChat((await embedDaemon(test, { runner })).url);
    const states = () => chat.lastMessage.parts.map(({ state }) => state).join();
    await chat.sendMessage({ text: 'Go' });
    await chat.addToolApprovalResponse({ id: 'a', approved: true });
    await chat.sendMessage();
    await until(() => states() === 'approval-responded,approval-requested');
    await chat.addToolApprovalResponse({ id: 'b', approved: true });
    await until(() => states() === 'output-available,output-available');
  });

  it('resumes into the half of a reply that a page has kept', async (test) => {
    const { url, run } = await embedDaemon(test);
    const [first, reloaded] = [sdkChat(url), sdkChat(url)];
    const sending = first.sendMessage({ text: 'Go' });
    const { output } = await run(0);
    output.next(say('Half'));
    await until(() => textOf(first.lastMessage) === 'Half');
    await Promise.all([first.stop(), sending]);
    reloaded.messages = first.messages;
    const resuming = reloaded.resumeStream();
    output.next(say(' and half'));
    await until(() => textOf(reloaded.lastMessage) === 'Half and half');
    output.complete();
    await resuming;
    expect(reloaded.messages.map(textOf)).to.deep.equal(['Go', 'Half and half']);
  });

  it('replies afresh to an edit that changes only a file, or nothing', async (test) => {
    let count = 0;
    async function* runner({ messages }) {
      yield say(`${++count} ${messages.at(-1).parts.find(({ url }) => url).url}`);
    }
    const chat = sdkChat((await embedDaemon(test, { runner })).url);
    const replies = [];
    for (const content of ['a', 'b', 'b', 'a']) {
      const files = [{ type: 'file', mediaType: 'text/plain', url: `data:,${content}` }];
      await chat.sendMessage({ text: 'Read', files, messageId: chat.messages[0]?.id });
      replies.push(textOf(chat.lastMessage));
    }
    expect(replies).to.deep.equal(['1 data:,a', '2 data:,b', '3 data:,b', '4 data:,a']);
  });

  it('regenerates from that very prompt, though it was edited or never arrived', async (test) => {
    const { url, daemon } = await embedDaemon(test, { runner: echo });
    const chat = sdkChat(url);
    const lost = (id, text) => ({ id, role: 'user', parts: [{ type: 'text', text }] });
    const expectSameHistory = async (length) =>
      expect((await daemon.sessions.read('s')).messages.map(textOf))
        .to.deep.equal(chat.messages.map(textOf))
        .and.have.length(length);
    await chat.sendMessage({ text: 'one' });
    await chat.sendMessage({ text: 'yes', messageId: chat.messages[0].id });
    await chat.sendMessage({ text: 'yes' });
    await chat.regenerate({ messageId: chat.messages[1].id });
    await expectSameHistory(2);
    chat.messages = [...chat.messages, lost('x', 'yes')];
    await chat.regenerate();
    await expectSameHistory(4);
    chat.messages = [...chat.messages, lost('y', 'lost')];
    await chat.sendMessage({ text: 'later' });
    await chat.regenerate({ messageId: 'y' });
    await expectSameHistory(6);
  });

  it('regenerates a reply that the client has only hung up on', async (test) => {
    const { url, run } = await embedDaemon(test);
    const chat = sdkChat(url);
    const sending = chat.sendMessage({ text: 'Go' });
    const first = await run(0);
    first.output.next(say('Old'));
    await until(() => textOf(chat.lastMessage) === 'Old');
    await Promise.all([chat.stop(), sending]);
    const again = chat.regenerate();
    const { output } = await run(1);
    output.next(say('New'));
    output.complete();
    await again;
    expect(chat.messages.map(textOf)).to.deep.equal(['Go', 'New']);
    expect(first.context.signal.aborted).to.equal(true);
  });

  it('gives an approval in JSON that the client can answer, and refuses in a sentence', async (test) => {
    const { url, request } = await embedDaemon(test, { runner: asking });
    const prompt = { id: 'm', role: 'user', parts: [{ type: 'text', text: 'Go' }] };
    const body = { id: 's', messages: [prompt] };
    const reply = await (
      await request('POST', '/chat', body, { accept: 'application/json' })
    ).json();
    const [chat, late] = [sdkChat(url), sdkChat(url)];
    chat.messages = late.messages = await validateUIMessages({ messages: [prompt, reply] });
    await chat.addToolApprovalResponse({ id: 'q', approved: true });
    await until(() => textOf(chat.lastMessage) === 'Over');
    await late.addToolApprovalResponse({ id: 'q', approved: true });
    await until(() => late.error);
    expect(late.error.message).to.equal('No approval is waiting for this answer.');
  });

  it("gives the client a failed run's cause", async (test) => {
    const chat = sdkChat(
      (await embedDaemon(test, { runner: () => Promise.reject(new Error('Out of credit')) })).url,
    );
    await chat.sendMessage({ text: 'Go' });
    expect(chat.error.message).to.equal('Out of credit');
  });
});
