import { ContextConsumer, ContextProvider } from '@lit/context';
import { expect } from 'chai';
import { html, LitElement } from 'lit';
import { Subject } from 'rxjs';
import { conversationOf, createSession, reduceConversation, type AgentEvent } from '#core';
import {
  AgentSession,
  AnswerEvent,
  CommandEvent,
  SendEvent,
  SessionController,
  sessionContext,
  StopEvent,
  type ChatTranscript,
  type StreamMessage,
} from './index.js';
import { history, openChat, remoteChat, text } from './testing/chat.js';
import { all, mount, one, painted, textOf, until } from './testing/dom.js';

class TurnCount extends LitElement {
  chat = new SessionController(this);
  render() {
    return this.chat.state?.conversation.messages.length ?? 'none';
  }
}
customElements.define('turn-count', TurnCount);

const sessionOf = (count: number) =>
  createSession({ runner: () => new Subject<AgentEvent>(), messages: history(count) });

describe("an application's own element", () => {
  it('follows the session from a slot of agent-chat, and from a shadow root', async () => {
    const { chat, send, emit, finish } = await openChat();
    const holder = chat.appendChild(
      Object.assign(document.createElement('div'), { slot: 'panel' }),
    );
    const count = holder.attachShadow({ mode: 'open' }).appendChild(new TurnCount());
    const consumer = new ContextConsumer(count, { context: sessionContext, subscribe: true });
    await send('Hi');
    await emit(text('Hello'));
    await finish();
    expect(textOf(count)).to.equal('2');
    expect(consumer.value).to.equal(chat.session);
  });

  it('follows each session that it is moved to, and none outside', async () => {
    const box = await mount(
      html`<div>
        <agent-session .session=${sessionOf(2)}><turn-count></turn-count></agent-session>
        <agent-session .session=${sessionOf(4)}></agent-session>
      </div>`,
    );
    const count = one(box, 'turn-count');
    const seen = [textOf(count)];
    for (const parent of [box.lastElementChild!, box]) {
      parent.append(count);
      await painted();
      seen.push(textOf(count));
    }
    expect(seen).to.eql(['2', '4', 'none']);
  });

  it("finds a provider that is defined later, and one of the application's own", async () => {
    const box = await mount(
      html`<div>
        <late-session .session=${sessionOf(2)}><turn-count></turn-count></late-session>
        <p><turn-count></turn-count></p>
      </div>`,
    );
    customElements.define('late-session', class extends AgentSession {});
    const options = { context: sessionContext, initialValue: sessionOf(4) };
    new ContextProvider(box.querySelector('p')!, options).hostConnected();
    await painted();
    expect(all(box, 'turn-count').map(textOf)).to.eql(['2', '4']);
  });

  it('has each intent that it dispatches carried out once, by the nearest session', async () => {
    const [outer, inner] = [await remoteChat(), await remoteChat()];
    inner.chat.slot = 'panel';
    const button = outer.chat.appendChild(inner.chat).appendChild(document.createElement('button'));
    await inner.emit({ type: 'run.started', runId: 'r' });
    button.dispatchEvent(new SendEvent('Hi'));
    button.dispatchEvent(new AnswerEvent('a', { approved: true }));
    button.dispatchEvent(new CommandEvent({ type: 'queue.resume' }));
    button.dispatchEvent(new StopEvent());
    await painted();
    const types = inner.commands.map(({ command }) => command.type);
    expect(types).to.eql(['send', 'answer', 'queue.resume', 'stop']);
    expect(outer.commands).to.be.empty;
  });

  it('is not obeyed if a listener anywhere cancels', async () => {
    const { chat, commands } = await remoteChat();
    document.addEventListener('lt-send', (event) => event.preventDefault(), { once: true });
    chat.appendChild(new TurnCount()).dispatchEvent(new SendEvent('Hi'));
    await painted();
    expect(commands).to.be.empty;
  });

  it('learns why the host refused what it requested', async () => {
    const { chat, commands } = await remoteChat();
    const { chat: controller } = chat.appendChild(new TurnCount());
    await painted();
    const asked = controller.dispatch({ type: 'queue.resume' });
    commands[0]!.refuse(new Error('Not now.'));
    await asked;
    expect([commands.length, controller.refusal]).to.eql([1, 'Not now.']);
  });
});

describe('a transcript with a conversation and no session', () => {
  it('streams the live reply into the same nodes, and settles it', async () => {
    const transcript = await mount<ChatTranscript>(
      html`<chat-transcript .conversation=${conversationOf(history(1))}></chat-transcript>`,
    );
    const apply = (...events: AgentEvent[]) => {
      transcript.conversation = events.reduce(reduceConversation, transcript.conversation!);
      return painted();
    };
    await apply({ type: 'run.started', runId: 'r' }, text('One'));
    const reply = await until(() => one<StreamMessage>(transcript, 'stream-message'));
    await apply(text(' two'));
    expect([textOf(reply), reply.streaming]).to.eql(['One two', true]);
    await apply({ type: 'run.ended', runId: 'r', outcome: 'done' });
    expect(all(transcript, 'article').map(textOf)).to.eql(['Message 0.', 'One two']);
    expect([reply.isConnected, reply.streaming]).to.eql([true, false]);
  });
});
