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
    } else if (prompt.startsWith('delegate ')) {
      yield { type: 'tool.start', callId: 'a', name: 'agent' };
      yield { type: 'tool.ready', callId: 'a', input: { agent: 'helper' } };
      yield { type: 'message.delta', kind: 'text', delta: prompt.slice(9), parentCallId: 'a' };
      yield { type: 'tool.end', callId: 'a' };
      await never;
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

  it("numbers a sub-agent's as soon as its call ends, and keeps it after the run", async () => {
    const { host, send, until, patch } = start();
    host.publish({ type: 'session.updated', info: { agent: 'coder' } });
    await send(`delegate ${fence(newFile)}`);
    await until(({ patches }) => patches.length > 0);
    await host.dispatch({ type: 'stop' });
    await host.outcomes();
    expect(patch()).to.include({ number: 1, status: 'pending', agent: 'coder › helper' });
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

describe('the choice of hunks', () => {
  const untick = (part) => ({ part, included: false });

  it('joins what two tabs untick, outlives a restart, and holds for any apply', async () => {
    for (const [verb, extra] of [
      ['apply', {}],
      ['apply', { exclude: [] }],
      ['allow-all', { allowed: true }],
    ]) {
      const first = start();
      await first.say(fence(twoHunks + newFile));
      await Promise.all([
        first.command('choose', untick({ file: 0, hunk: 0 })),
        first.command('choose', untick({ file: 1 })),
      ]);
      expect(JSON.stringify(first.log.at(-1))).not.to.contain('TWO');

      const { command, workspace, patch } = start(first.workspace, first.log);
      await command(verb, extra);
      expect(patch().status).to.equal('partly-applied');
      expect([await workspace.list(), await workspace.read('f')]).to.eql([
        ['f'],
        original.replace('two', 'TWO'),
      ]);
    }
  });

  it('refuses what the patch lacks, an apply of nothing, and a change once it is applied', async () => {
    const { say, command, patch } = start();
    await say(fence(twoHunks));
    expect(await failure(command('choose', untick({ file: 0, hunk: 2 })))).to.contain('no such');
    await command('choose', untick({ file: 0 }));
    expect(await failure(command('apply'))).to.contain('nothing to apply');
    await command('choose', { part: { file: 0, hunk: 1 }, included: true });
    expect(patch()).to.deep.include({ status: 'pending', leftOut: [{ file: 0, hunk: 0 }] });
    await command('apply');
    expect(await failure(command('choose', untick({ file: 0 })))).to.contain('applied already');
  });
});

describe('comments', () => {
  const on = (hunk: number, line: number, text: string) => ({ file: 0, hunk, line, text });
  const prompts = ({ conversation }) =>
    conversation.messages.filter(({ role }) => role === 'user').map(({ parts }) => parts[0].text);

  it('are drafts until the decision, and then go once, as a message', async () => {
    const { host, say, command } = start();
    await say(fence(twoHunks));
    for (const comment of [
      on(1, 1, 'Louder.'),
      on(0, 0, 'Keep it.'),
      on(0, 1, 'No.'),
      on(0, 1, ' '),
    ])
      await command('comment', comment);
    expect(await host.outcomes()).not.to.contain('Louder');
    await Promise.all([command('reject'), command('reject')]);
    expect([prompts(host).slice(1), host.conversation.queue]).to.eql([
      [
        'Patch #1 (f) was rejected, and changed nothing. My comments on it:\n\n' +
          'f, old line 1:\n> -one\nKeep it.\n\nf, line 9:\n> +TWO\nLouder.',
      ],
      [],
    ]);
  });

  it('go in the result of a tool that waits', async () => {
    const { host, send, until, command, verdicts } = start(memoryWorkspace({ f: 'old\n' }));
    await send('write new\n');
    await until(({ asks }) => asks.length > 0);
    await command('comment', on(0, 1, 'Say why.'));
    await command('apply');
    await until(({ run }) => !run);
    expect(verdicts[0]).to.match(/was applied\.[^]*f, line 1:\n> \+new\nSay why\.$/);
    expect(prompts(host)).to.have.length(1);
  });

  it('are refused on a line that is not there, or when too long', async () => {
    const { say, command } = start();
    await say(fence(twoHunks));
    expect(await failure(command('comment', on(0, 2, 'Hm.')))).to.contain('no such line');
    expect(await failure(command('comment', on(0, 0, 'a'.repeat(10_001))))).to.contain('10,000');
  });
});

describe('decisions that are made at once', () => {
  const outcomes = { apply: 'applied', reject: 'rejected', undo: 'undone' };
  const races = [
    ['pending', 'apply', 'reject'],
    ['pending', 'apply', 'undo'],
    ['applied', 'undo', 'reject'],
  ];
  for (const [seen, ...pair] of races) {
    for (const verbs of [pair, pair.toReversed()]) {
      it(`have one winner: ${verbs.join(' and ')} of a patch that is ${seen}`, async () => {
        for (const isDelayed of [false, true]) {
          const { say, command, patch, workspace } = start();
          await say(fence(newFile));
          if (seen === 'applied') await command('apply');
          // A command that says what it saw loses however late it arrives.
          const first = command(verbs[0]);
          const second = isDelayed
            ? Promise.allSettled([first]).then(() => command(verbs[1], { seen }))
            : command(verbs[1]);
          const results = await Promise.allSettled([first, second]);
          const winners = verbs.filter((_, index) => results[index].status === 'fulfilled');
          expect(winners.map((verb) => outcomes[verb])).to.eql([patch().status]);
          expect(await workspace.read('d/g')).to.equal(winners[0] === 'apply' ? 'g\n' : null);
        }
      });
    }
  }

  it('refuse an apply right after a rejection, unless its sender had seen that', async () => {
    const { say, command, patch } = start();
    await say(fence(newFile));
    await command('reject');
    expect(await failure(command('apply'))).to.contain('was rejected a moment ago');
    await command('apply', { seen: 'rejected' });
    await command('undo');
    await command('apply');
    expect(patch().status).to.equal('applied');
  });

  it("count an answer to a tool's ask as one", async () => {
    const { host, send, until, command, patch, workspace } = start(memoryWorkspace({ f: 'old\n' }));
    await send('write new\n');
    await until(({ asks }) => asks.length > 0);
    const results = await Promise.allSettled([
      host.dispatch({ type: 'answer', askId: patch().id, answer: { approved: false } }),
      command('apply'),
    ]);
    expect(results.map(({ status }) => status)).to.eql(['fulfilled', 'rejected']);
    expect([patch().status, await workspace.read('f')]).to.eql(['rejected', 'old\n']);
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
    expect(host.conversation.live.parts[0]).to.deep.include({
      state: 'awaiting-approval',
      diffs: [{ patch: host.conversation.patches[0].text }],
    });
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
