import { expect } from 'chai';
import { describe, it } from 'node:test';
import { filter, firstValueFrom } from 'rxjs';
import { createEngine, emptyConversation, isAgentEvent, reduceConversation } from '#core';
import { memoryWorkspace } from '../index.js';
import { withReview } from './review.js';

const original = `one\n${'filler\n'.repeat(40)}two\n`;
const twoHunks = '--- a/f\n+++ b/f\n@@ -1 +1 @@\n-one\n+ONE\n@@ -9 +9 @@\n-two\n+TWO\n';
const newFile = '--- /dev/null\n+++ b/d/g\n@@ -0,0 +1 @@\n+g\n';
const fence = (patch: string) => `\`\`\`diff\n${patch}\`\`\`\n`;
const never = new Promise<never>(() => {});

/** A session whose agent repeats the prompt, or, for `write TEXT`, proposes TEXT for the file. */
function start(workspace = memoryWorkspace({ f: original }), log = [], flush = async () => {}) {
  const verdicts = [];
  async function* runner({ messages }, context) {
    const prompt = messages.at(-1).parts[0].text;
    if (prompt.startsWith('write ')) {
      yield { type: 'tool.start', callId: 'c', name: 'write' };
      const change = { path: 'f', before: await workspace.read('f'), after: prompt.slice(6) };
      verdicts.push((await host.propose(change, { ...context, callId: 'c' })).message);
      yield { type: 'tool.end', callId: 'c' };
    } else {
      yield { type: 'message.delta', kind: 'text', delta: prompt };
      if (prompt.endsWith('…')) await never;
    }
  }
  const append = (event) => {
    expect(isAgentEvent(event, ({ message }) => expect.fail(message))).to.equal(true);
    log.push(JSON.parse(JSON.stringify(event)));
  };
  const conversation = log.reduce(reduceConversation, emptyConversation);
  const host = withReview(
    createEngine({ runner, conversation, journal: { append, flush } }),
    workspace,
  );
  const until = (test) => firstValueFrom(host.events.pipe(filter(() => test(host.conversation))));
  const send = (text: string) =>
    host.dispatch({ type: 'send', prompt: { id: `${log.length}`, text } });
  const patch = (number = 1) => host.conversation.patches[number - 1];
  return {
    ...{ host, workspace, log, verdicts, until, send, patch },
    async say(text: string) {
      await send(text);
      await until(({ run }) => !run);
      await host.outcomes();
    },
    command: (verb: string, extra = {}, number = 1) =>
      host.dispatch({ type: `patch.${verb}`, patchId: patch(number)?.id, ...extra }),
  };
}

const failure = (promise: Promise<unknown>) =>
  promise.then(
    () => expect.fail('It succeeded.'),
    (error) => error.message,
  );

describe('patches in answers', () => {
  it('keeps the number of a stored patch that was read with other indentation', async () => {
    const first = start();
    await first.say(fence(twoHunks));
    const stored = first.log.map((event) =>
      event.patch ? { ...event, patch: { ...event.patch, text: ` ${event.patch.text}` } } : event,
    );
    const { host } = start(first.workspace, stored);
    await host.outcomes();
    expect(host.conversation.patches.map(({ number, text }) => [number, text])).to.eql([
      [1, ` ${twoHunks}`],
    ]);
  });

  it('offers both of two patches that differ only in white space', async () => {
    const { host, say } = start();
    await say(fence(newFile) + fence(newFile.replace('+g', '+g ')));
    expect(host.conversation.patches).to.have.length(2);
  });

  it('numbers them, writes nothing unasked, and applies once for two tabs', async () => {
    const { host, say, command, patch, workspace } = start();
    await say(fence(twoHunks) + fence(newFile));
    expect(host.conversation.patches.map((p) => [p.number, p.status])).to.eql([
      [1, 'pending'],
      [2, 'pending'],
    ]);
    expect(await workspace.read('f')).to.equal(original);

    await Promise.all([command('apply'), command('apply'), command('reject', {}, 2)]);
    expect(await workspace.read('f')).to.equal(
      original.replace('one', 'ONE').replace('two', 'TWO'),
    );
    expect(patch().moved).to.eql([{ path: 'f', hunk: 2, statedLine: 9, line: 42 }]);
    expect(await host.outcomes()).to.match(/#1 \(f\) was applied.*\n.*#2 \(d\/g\) was rejected/);
  });

  it('leaves out hunks, and tells the agent which', async () => {
    const { host, say, command, workspace } = start();
    await say(fence(twoHunks));
    await command('apply', { exclude: [{ file: 0, hunk: 0 }, { file: 7 }] });
    expect(await workspace.read('f')).to.equal(original.replace('two', 'TWO'));
    expect(await host.outcomes()).to.contain('partly applied. The user left out hunk 1 of f.');
  });

  it('records why a patch failed', async () => {
    const { say, command, patch } = start(memoryWorkspace({ f: 'other\n' }));
    await say(fence(twoHunks));
    expect(await failure(command('apply'))).to.match(/^No match for hunk 1 of f/);
    expect(patch().status).to.equal('failed');
    expect(patch().reason).to.match(/^No match/);
  });

  it('never offers one that was cut off, and applies nothing after Stop (L7)', async () => {
    const { host, send, until, command, workspace } = start();
    await command('allow-all', { allowed: true });
    await send(`${fence(newFile)}\`\`\`diff\n${twoHunks}…`);
    await until(({ live }) => live?.parts.length);
    await host.dispatch({ type: 'stop' });
    await host.outcomes();
    expect(host.conversation.patches.map((p) => [p.text, p.status])).to.eql([[newFile, 'pending']]);
    expect(await workspace.list()).to.eql(['f']);
  });

  it('applies waiting and later patches under Allow all, until it is revoked', async () => {
    const { host, say, command } = start();
    await say(fence(twoHunks));
    await command('allow-all', { allowed: true });
    await say(fence(newFile));
    await command('allow-all', { allowed: false });
    await say(fence(newFile.replace('d/g', 'h')));
    expect(host.conversation.patches.map((p) => p.status)).to.eql([
      'applied',
      'applied',
      'pending',
    ]);
  });

  it('drops the patch of an answer that was regenerated', async () => {
    const { host, say, until, patch } = start();
    await say(fence(newFile));
    await host.dispatch({ type: 'regenerate' });
    await until(({ patches }) => patches.length === 2);
    expect([patch(1).status, patch(2).status]).to.eql(['rejected', 'pending']);
  });

  it('does not claim to apply on a workspace that cannot be written', async () => {
    const { host, say, command } = start({ ...memoryWorkspace(), write: undefined });
    await say(fence(newFile));
    expect((await firstValueFrom(host.status)).capabilities.patches).to.equal(false);
    expect(await failure(command('apply'))).to.contain('cannot write');
  });

  it('writes nothing if the decision cannot be stored', async () => {
    let isFull = false;
    const flush = async () => void (isFull && expect.fail('disk full'));
    const { say, command, workspace } = start(undefined, [], flush);
    await say(fence(newFile));
    isFull = true;
    expect(await failure(command('apply'))).to.contain('disk full');
    expect(await workspace.list()).to.eql(['f']);
  });
});

describe('undo (L8)', () => {
  it('restores the exact bytes after a restart, without storing whole files', async () => {
    const text = `\uFEFF${original.replaceAll('\n', '\r\n').replaceAll('filler', 'filler'.repeat(9))}end`;
    const first = start(memoryWorkspace({ f: text }));
    await first.say(fence(twoHunks + newFile));
    await first.command('apply');
    expect(JSON.stringify(first.patch()).length).to.be.below(text.length);

    const { command, workspace, host } = start(first.workspace, first.log);
    await Promise.all([command('undo'), command('undo')]);
    expect([await workspace.list(), await workspace.read('f')]).to.eql([['f'], text]);
    expect(host.conversation.patches.map((p) => p.status)).to.eql(['undone']);
  });

  it('refuses, naming the file, once any part of it has changed', async () => {
    const { say, command, workspace, patch } = start();
    await say(fence(newFile + twoHunks));
    await command('apply');
    const before = await workspace.read('f');
    await workspace.write([
      { path: 'f', before, after: before.replace(/(filler\n){20}/, '$&mine\n') },
    ]);
    expect(await failure(command('undo'))).to.match(/^f has changed/);
    expect(patch().status).to.equal('applied');
    expect(await workspace.list()).to.eql(['d/g', 'f']);
  });
});

describe('a crash during a write', () => {
  const outcomes = [
    ['apply', false, 'failed'],
    ['apply', true, 'applied'],
    ['undo', false, 'applied'],
    ['undo', true, 'undone'],
  ];
  for (const [verb, wasWritten, status] of outcomes) {
    it(`is ${status} if the ${verb} ${wasWritten ? 'reached' : 'did not reach'} the files`, async () => {
      const files = memoryWorkspace({ f: original });
      const first = start({ ...files });
      await first.say(fence(twoHunks));
      if (verb === 'undo') await first.command('apply');
      await new Promise((crashed) => {
        first.workspace.write = async (changes) => {
          crashed(wasWritten && files.write(changes));
          await never;
        };
        void first.command(verb);
      });

      const { host, patch, command } = start(files, first.log);
      await host.outcomes();
      expect([patch().status, patch().writing]).to.eql([status, undefined]);
      if (status === 'applied') await command('undo');
      expect(await files.read('f')).to.equal(original);
    });
  }
});

describe('a change from a tool', () => {
  async function propose(text = 'new\n', files = { f: 'old\n' }) {
    const session = start(memoryWorkspace(files));
    await session.send(`write ${text}`);
    await session.until(({ asks }) => asks.length > 0);
    return { ...session, ended: session.until(({ run }) => !run) };
  }

  it('waits for the review, keeps the style of the file, and can be undone', async () => {
    const { host, command, ended, verdicts, workspace } = await propose('a\nb\n', {
      f: '\uFEFFa\r\n',
    });
    expect(host.conversation.live.parts[0].state).to.equal('awaiting-approval');
    await command('apply');
    await ended;
    expect([verdicts, await workspace.read('f')]).to.eql([
      ['Patch #1 (f) was applied.'],
      '\uFEFFa\r\nb\r\n',
    ]);
    await command('undo');
    expect(await workspace.read('f')).to.equal('\uFEFFa\r\n');
  });

  it('is denied by a rejection', async () => {
    const { host, command, ended, verdicts } = await propose();
    await command('reject');
    await ended;
    expect(verdicts[0]).to.contain('was rejected');
    expect(host.conversation.messages.at(-1).parts[0].state).to.equal('denied');
  });

  it('takes an answer to its ask, or Allow all, as the decision', async () => {
    const asked = await propose();
    await asked.host.dispatch({
      type: 'answer',
      askId: asked.patch().id,
      answer: { approved: true },
    });
    const allowed = await propose();
    await allowed.command('allow-all', { allowed: true });
    await Promise.all([asked.ended, allowed.ended]);
    await allowed.say('write newer\n');
    expect([await asked.workspace.read('f'), await allowed.workspace.read('f')]).to.eql([
      'new\n',
      'newer\n',
    ]);
  });

  it('leaves the queue after Stop or a crash', async () => {
    const stopped = await propose();
    const restarted = start(stopped.workspace, [...stopped.log]);
    await stopped.host.dispatch({ type: 'stop' });
    for (const { host, workspace } of [stopped, restarted]) {
      expect(await host.outcomes()).to.contain('The run ended before it was reviewed.');
      expect(await workspace.read('f')).to.equal('old\n');
    }
  });
});
