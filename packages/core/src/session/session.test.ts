import { afterEach, beforeEach, describe, it, mock } from 'node:test';
import { expect } from 'chai';
import { Subject, firstValueFrom, from } from 'rxjs';
import { createEngine, createSession, paced, toConversation } from '../index.js';
import { manualRunner, say, settle, textOf } from '../testing/manual-runner.js';

async function running(options = {}) {
  const { runner, runs } = manualRunner();
  const session = createSession({ runner, ...options });
  await session.send('hi');
  await settle();
  const painted: string[] = [];
  session.subscribe(({ conversation: { live, messages } }) =>
    painted.push(live ? textOf(live) : `${textOf(messages.at(-1))}.`),
  );
  painted.length = 0;
  return { session, painted, ...runs[0] };
}

describe('a session', () => {
  let frames: Map<number, () => void>;
  function showFrame() {
    const due = [...frames.values()];
    frames.clear();
    due.forEach((callback) => callback());
  }
  beforeEach(() => {
    let handle = 0;
    frames = new Map();
    mock.timers.enable({ apis: ['setTimeout', 'Date'] });
    Object.assign(globalThis, {
      document: { hidden: false },
      requestAnimationFrame: (callback) => (frames.set(++handle, callback), handle),
      cancelAnimationFrame: (cancelled) => frames.delete(cancelled),
    });
  });
  afterEach(() => {
    mock.timers.reset();
    Object.assign(globalThis, { document: undefined, requestAnimationFrame: undefined });
  });

  it('paints the first token and the end at once, and the rest once a frame', async () => {
    const { output, painted } = await running();
    for (const letter of 'abc') output.next(say(letter));
    expect(painted).to.deep.equal(['a']);
    showFrame();
    output.next(say('d'));
    output.complete();
    showFrame();
    expect(painted).to.deep.equal(['a', 'abc', 'abcd.']);
  });

  it('paints no more often than its throttle, while its state stays current', async () => {
    const { session, output, painted } = await running({ throttle: 100 });
    for (const letter of 'abcde') {
      output.next(say(letter));
      mock.timers.tick(30);
      showFrame();
    }
    expect(painted).to.deep.equal(['a', 'abcd']);
    expect(textOf(session.state.conversation.live)).to.equal('abcde');
  });

  it('keeps reducing in a hidden tab, and paints when it is shown', async () => {
    const { output, painted } = await running();
    document.hidden = true;
    output.next(say('a'));
    output.complete();
    expect(painted).to.deep.equal([]);
    showFrame();
    expect(painted).to.deep.equal(['a.']);
  });

  it('gives its state as an observable, which completes when it closes', async () => {
    const { session, output } = await running();
    const seen = [];
    session.state$.subscribe({
      next: ({ conversation, connection }) =>
        seen.push(`${connection} ${textOf(conversation.live)}`),
      complete: () => seen.push('complete'),
    });
    for (const letter of 'abc') output.next(say(letter));
    showFrame();
    document.hidden = true;
    session.close();
    expect(seen).to.deep.equal(['online ', 'online a', 'online abc', 'closed ', 'complete']);
  });

  it('shares its pacing with any stream of conversations', () => {
    const events = new Subject();
    const painted = [];
    events
      .pipe(toConversation(), paced({ throttle: 100 }))
      .subscribe(({ live, messages }) =>
        painted.push(live ? textOf(live) : `${textOf(messages[0])}.`),
      );
    events.next({ type: 'run.started' });
    for (const letter of 'abcde') {
      events.next(say(letter));
      mock.timers.tick(30);
      showFrame();
    }
    events.next({ type: 'run.ended', outcome: 'done' });
    expect(painted).to.deep.equal(['', 'a', 'abcd', 'abcde.']);
  });

  it('paces other values too, and never loses the last', () => {
    for (const finish of ['complete', 'error']) {
      const values = new Subject();
      const seen = [];
      values.pipe(paced()).subscribe({ next: (value) => seen.push(value), error() {} });
      for (const value of [1, undefined, 3]) values.next(value);
      values[finish]();
      expect([seen, frames.size]).to.deep.equal([[1, 3], 0]);
    }
  });

  it('lets a listener that throws harm only itself', async () => {
    const fail = () => {
      throw new Error('my bug');
    };
    const { session, output } = await running({ onFinish: fail });
    const reported = [];
    const seen = [];
    session.diagnostics.subscribe(({ code, message }) => reported.push(`${code}: ${message}`));
    session.subscribe(fail);
    session.subscribe(({ conversation }) => seen.push(conversation.messages.at(-1)!.outcome));
    output.next(say('a'));
    output.complete();
    expect(seen.at(-1)).to.equal('done');
    expect(reported).to.deep.equal(Array(4).fill('listener-threw: my bug'));
  });

  it('keeps a refused prompt with the reason, until it is sent or discarded', async () => {
    const { session } = await running({ capabilities: { attachments: false } });
    expect(
      await session.send({ text: 'look', files: [{ url: 'data:,', mediaType: 'text/plain' }] }),
    ).to.equal(false);
    const [{ prompt, error }] = session.state.unsent;
    expect([prompt.text, error]).to.deep.equal(['look', 'This agent does not take attachments.']);
    expect(await session.send({ ...prompt, files: [] })).to.equal(true);
    expect(session.state.unsent).to.deep.equal([]);
  });

  it('shows that it is stopping before a slow host answers', async () => {
    const engine = createEngine(manualRunner());
    const { events, status, diagnostics } = engine;
    const session = createSession({
      host: { events, status, diagnostics, close() {}, dispatch: () => new Promise(() => {}) },
    });
    await engine.dispatch({ type: 'send', prompt: { id: 'p', text: 'hi' } });
    void session.stop();
    expect(session.state.stopping).to.equal(true);
    await engine.dispatch({ type: 'stop' });
    expect(session.state.stopping).to.equal(false);
  });

  it("answers with the page's own tools", async () => {
    const tools = { double: (input) => input * 2, broken: () => Promise.reject(new Error('no')) };
    const { context } = await running({ tools });
    expect(await context.ask({ id: '1', kind: 'tool', name: 'double', input: 4 })).to.deep.equal({
      output: 8,
    });
    expect(await context.ask({ id: '2', kind: 'tool', name: 'broken' })).to.deep.equal({
      error: 'no',
    });
  });

  it('starts from saved messages, and reports each finished reply', async () => {
    const finished = [];
    const messages = [{ id: 'old', role: 'user', parts: [] }];
    const { session, request, output } = await running({
      id: 's',
      messages,
      onFinish: (reply) => finished.push(reply.outcome),
    });
    expect([request.sessionId, request.messages[1].parentId]).to.deep.equal(['s', 'old']);
    output.next(say('a'));
    await session.stop();
    expect(finished).to.deep.equal(['interrupted']);
    expect(await firstValueFrom(from(session))).to.equal(session.state);
  });
});
