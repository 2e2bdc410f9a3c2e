// A chat with none of the kit's look, over a protocol of its own.
import { html, LitElement } from 'lit';
import { createSession, type AgentEvent, type Message, type Part } from 'liveturn';
import 'liveturn/define/agent-session';
import { isWorking, SendEvent, SessionController, StopEvent } from 'liveturn/elements';
import { httpRunner } from 'liveturn/sources';

type Frame = { say: string } | { job: string; run: string } | { job: string; got: string };
function format(frame: Frame): AgentEvent {
  if ('say' in frame) return { type: 'message.delta', kind: 'text', delta: frame.say };
  if ('run' in frame) return { type: 'tool.start', callId: frame.job, name: frame.run };
  return { type: 'tool.end', callId: frame.job, output: frame.got };
}

const drawPart = (part: Part) =>
  part.type === 'tool'
    ? html`<samp><i>▸ ${part.name}</i><br />${part.output ?? part.state}</samp>`
    : part.type === 'text' && html`<span>${part.text}</span>`;
function drawMessage({ role, parts, outcome, error }: Message) {
  if (role === 'user') return html`<p><b>❯ ${parts.map(drawPart)}</b></p>`;
  return html`${parts.map(drawPart)} <i>${outcome === 'interrupted' ? '^C' : error?.message}</i>`;
}

class TeleType extends LitElement {
  chat = new SessionController(this);
  createRenderRoot = () => this; // With no shadow root, the page's styles apply.
  onKey(event: KeyboardEvent & { target: HTMLInputElement }) {
    if (event.key === 'Escape') this.dispatchEvent(new StopEvent());
    if (event.key !== 'Enter' || event.isComposing) return;
    if (event.target.value.trim()) this.dispatchEvent(new SendEvent(event.target.value));
    else void this.chat.dispatch({ type: 'queue.resume' }); // Stop holds back what was queued.
    event.target.value = '';
  }
  render() {
    const { messages = [], live, queue = [], queuePaused } = this.chat.state?.conversation ?? {};
    const stop = html`<button @click=${() => this.chat.request(new StopEvent())}>[ Stop ]</button>`;
    return html`<div role="log">${messages.map(drawMessage)}${live && drawMessage(live)}</div>
      ${queue.map((q) => html`<p><i>${queuePaused ? 'Enter sends' : 'next'} ❯ ${q.text}</i></p>`)}
      <p style="display: flex; gap: 1ch; margin-block: 1.6em">
        <b>❯</b><input aria-label="Words" placeholder="try: session" @keydown=${this.onKey} />
        ${isWorking(this.chat.state) ? stop : ''}
      </p>`;
  }
}
customElements.define('tele-type', TeleType);

const session = createSession({ runner: httpRunner({ url: '/ask', format, framing: 'ndjson' }) });
document.querySelector('agent-session')!.session = session;
session.state$.subscribe(
  (state) => (document.title = isWorking(state) ? '● Teletype' : 'Teletype'),
);
