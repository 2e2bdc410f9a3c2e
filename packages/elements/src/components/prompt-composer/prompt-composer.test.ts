import { sendKeys } from '@web/test-runner-commands';
import { expect } from 'chai';
import { html } from 'lit';
import { history, key, openChat, remoteChat, runningChat, text } from '../../testing/chat.js';
import {
  all,
  buttons,
  focused,
  heard,
  mount,
  one,
  painted,
  press,
  textOf,
  until,
} from '../../testing/dom.js';
import { isOnScreen } from '../../testing/on-screen.js';
import type { PromptComposer } from './prompt-composer.js';

const keydown = (init: object) =>
  new KeyboardEvent('keydown', { bubbles: true, composed: true, cancelable: true, ...init });

describe('prompt-composer', () => {
  it('C1: sends nothing when Enter confirms an IME candidate, in either order of events', async () => {
    const { field, prompts } = await openChat();
    field.focus();
    await sendKeys({ type: '日本' });
    field.dispatchEvent(keydown({ key: 'Enter', isComposing: true }));
    field.dispatchEvent(new CompositionEvent('compositionend'));
    field.dispatchEvent(keydown({ key: 'Enter', keyCode: 229 }));
    await painted();
    expect(prompts()).to.be.empty;
    await key('Enter');
    expect(prompts()).to.deep.equal(['日本']);
  });

  it('C2: does not stop the run when Escape dismisses an IME candidate', async () => {
    const { field, runs } = await runningChat();
    field.dispatchEvent(keydown({ key: 'Escape', isComposing: true }));
    field.dispatchEvent(keydown({ key: 'Escape', keyCode: 229 }));
    await painted();
    expect(runs[0]!.context.signal.aborted).to.equal(false);
  });

  it('C3: stays enabled and focused, and keeps a refused prompt to retry or discard', async () => {
    const { chat, field, send, commands } = await remoteChat();
    await send('Precious');
    commands[0]!.refuse(new Error('The disk is full.'));
    await painted();
    expect([field.disabled, focused()]).to.deep.equal([false, field]);
    expect(textOf(one(chat, '[part=unsent]'))).to.contain('Precious Not sent: The disk is full.');
    await press(chat, 'Retry');
    expect(commands[1]!.command).to.deep.equal(commands[0]!.command);
    commands[1]!.refuse(new Error('Still full.'));
    await painted();
    await press(chat, 'Discard');
    expect(all(chat, '[part=unsent]')).to.be.empty;
    await key('ArrowUp');
    expect(field.value).to.equal('Precious');
  });

  it('C4: queues prompts, lets them be edited and removed, and sends each once in order', async () => {
    const { chat, send, emit, finish, prompts } = await runningChat();
    for (const prompt of ['a', 'b', 'c']) await send(prompt);
    expect(textOf(one(chat, '[part=queue]'))).to.equal('queued (3) a b c');
    await press(chat, 'Remove from queue');
    await press(chat, 'Edit queued');
    await sendKeys({ type: '!' });
    await key('Enter');
    for (let run = 0; run < 3; run++) await emit(text('Done')).then(() => finish());
    expect(prompts()).to.deep.equal(['Go', 'a', 'b!']);
    expect(all(chat, '[part=queue]')).to.be.empty;
  });

  it('C5: drops nothing from the queue on a stop or a failure', async () => {
    const { chat, send, finish, prompts } = await runningChat();
    for (const prompt of ['a', 'b']) await send(prompt);
    await key('Escape');
    await finish(new Error('No'));
    expect(prompts()).to.deep.equal(['Go', 'a']);
    expect(isOnScreen('The queue is paused.')).to.equal(true);
    await press(chat, 'Resume');
    expect(prompts()).to.deep.equal(['Go', 'a', 'b']);
  });

  it('cancels an edit with Escape without stopping, and rescues one whose prompt left', async () => {
    const { chat, field, send, session, runs } = await runningChat();
    await send('a');
    await press(chat, 'Edit queued');
    await key('Escape');
    expect(runs[0]!.context.signal.aborted).to.equal(false);
    await press(chat, 'Edit queued');
    await sendKeys({ type: 'bc' });
    await session.dispatch({ type: 'queue.resume' });
    await session.stop();
    await painted();
    expect([field.value, focused()]).to.deep.equal(['abc', field]);
  });

  it('recalls earlier prompts, and gives the draft back', async () => {
    const { field } = await openChat({ messages: history(4) });
    field.focus();
    await sendKeys({ type: 'draft' });
    await key('Home');
    const seen = [];
    for (const name of ['ArrowUp', 'ArrowUp', 'ArrowDown', 'ArrowDown'])
      seen.push(await key(name).then(() => field.value));
    expect(seen).to.deep.equal(['Message 2.', 'Message 0.', 'Message 2.', 'draft']);
  });

  it('runs a command in the page, and gives the line back if that fails', async () => {
    const { chat, field, send, session, commands } = await remoteChat();
    const calls: unknown[] = [];
    chat.commands = [
      { name: 'note', onRun: (args, context) => calls.push(args, context.session) },
      { name: 'fail', onRun: () => Promise.reject(new Error('No such file.')) },
    ];
    await send('/Note two words');
    await send('/fail x');
    expect(calls).to.have.ordered.members(['two words', session]);
    expect([commands.length, field.value]).to.eql([0, '/fail x']);
    expect(textOf(chat)).to.contain('No such file.');
  });

  it("completes the application's and the agent's commands, and leaves a path alone", async () => {
    const { chat, field, send, runs } = await runningChat({
      info: { commands: [{ name: 'compact' }] },
    });
    chat.commands = [{ name: 'clear', description: 'Start again' }, { name: 'help' }];
    const sent = heard(chat, 'lt-send');
    await sendKeys({ type: '/' });
    await key('C');
    expect(all(chat, '[role=option]').map(textOf)).to.deep.equal([
      '/clear Start again',
      '/compact',
    ]);
    await key('Escape');
    expect([all(chat, '[role=option]').length, runs[0]!.context.signal.aborted]).to.deep.equal([
      0,
      false,
    ]);
    for (const name of ['Backspace', 'ArrowUp', 'Tab']) await key(name);
    expect(field.value).to.equal('/compact ');
    await key('Enter');
    await send('/help');
    await send('/etc/hosts');
    expect(sent.map((event) => event.text)).to.deep.equal(['/compact', '/help', '/etc/hosts']);
  });

  it('works alone, and refuses a blank or overlong prompt without losing it', async () => {
    const composer = await mount<PromptComposer>(html`<prompt-composer running></prompt-composer>`);
    const [sent, stops] = [heard(composer, 'lt-send'), heard(composer, 'lt-stop')];
    for (const value of [' \n', 'Hello\n', 'x '.repeat(500_001)]) {
      composer.value = value;
      buttons(composer, 'Send')[0]!.click();
    }
    one(composer, 'textarea').hidden = true;
    await press(composer, 'Stop');
    expect([sent.map((event) => event.text), stops.length]).to.deep.equal([['Hello'], 1]);
    expect(textOf(composer)).to.contain('the limit is 1,000,000 characters');
    expect(composer.value).to.have.length(1_000_002);
  });

  describe('attachments', () => {
    function carrying(...files: File[]) {
      const data = new DataTransfer();
      for (const file of files) data.items.add(file);
      return data;
    }
    const drop = (target: Element, ...files: File[]) =>
      target.dispatchEvent(
        new DragEvent('drop', { dataTransfer: carrying(...files), bubbles: true, composed: true }),
      );

    it('come by picker, paste and drop, and reach the model even if sent at once', async () => {
      const { chat, field, scroller, runs } = await openChat();
      const picker = one<HTMLInputElement>(chat, 'input[type=file]');
      picker.files = carrying(new File(['let a'], 'a.ts', { type: 'video/mp2t' })).files;
      picker.dispatchEvent(new Event('change'));
      // Firefox's ClipboardEvent ignores the data that it is constructed with.
      const clipboardData = carrying(new File(['x'], 'b.png', { type: 'image/png' }));
      field.dispatchEvent(Object.assign(new Event('paste'), { clipboardData }));
      drop(scroller, new File([new Uint8Array([0, 255])], 'c.bin'));
      field.dispatchEvent(keydown({ key: 'Enter' }));
      const { request } = await until(() => runs[0]!);
      expect(request.messages[0]!.parts.map((part) => part.url)).to.deep.equal([
        'data:text/plain;base64,bGV0IGE=',
        'data:image/png;base64,eA==',
        'data:application/octet-stream;base64,AP8=',
      ]);
    });

    it('are refused with the cause if the host could not read them', async () => {
      const capabilities = { fileTypes: ['text/*', 'image/png'] };
      const { chat, scroller } = await openChat({ capabilities });
      const file = (name, type, ...parts) => new File(parts, name, { type });
      const bytes = (...values) => new Uint8Array(values);
      drop(
        scroller,
        file('late.csv', 'application/vnd.ms-excel', 'a;b\r\n'.repeat(2000), bytes(0xe9, 13, 10)),
        file('a.bmp', 'image/bmp', bytes(66, 77, 0, 0)),
        file('a.docx', '', bytes(80, 75, 3, 4, 0)),
        file('excel.txt', 'text/plain', bytes(0xff, 0xfe, 0xe9, 0)),
        file('a.svg', 'image/svg+xml', '<svg/>'),
        file('a.png', 'image/png', bytes(0x89, 0)),
      );
      await until(() => all(chat, '[part=attachment]').length === 3);
      for (const words of [
        'late.csv was not attached: its text is not UTF-8.',
        'a.bmp was not attached: the agent cannot read this kind of file.',
        'a.docx was not attached: the agent cannot read this kind of file.',
      ])
        expect(isOnScreen(words), words).to.equal(true);
    });

    it('can be removed by an edit, in the queue and once sent', async () => {
      const { chat, session, emit, finish } = await runningChat();
      const files = ['a.txt', 'b.txt', 'c.txt'].map((name) => ({
        name,
        mediaType: 'text/plain',
        url: 'data:,x',
      }));
      await session.send({ text: '', files });
      await painted();
      await press(chat, 'Edit queued');
      await press(chat, 'Remove a.txt');
      await key('Enter');
      for (let run = 0; run < 2; run++) await emit(text('Done')).then(() => finish());
      await press(chat, 'Edit message');
      await press(chat, 'Remove c.txt');
      await key('Enter');
      expect(files.map(({ name }) => isOnScreen(name))).to.deep.equal([false, true, false]);
    });

    it('are refused by name beyond the limits, and can be removed', async () => {
      const { chat, scroller } = await openChat();
      const small = Array.from({ length: 11 }, (_, index) => new File(['x'], `${index}.txt`));
      drop(scroller, new File([new ArrayBuffer(20_000_001)], 'big.zip'), ...small);
      await painted();
      expect(textOf(chat))
        .to.contain('big.zip was not attached: the limit is 20 MB in all.')
        .and.contain('10.txt was not attached: the limit is 10 files.');
      await press(chat, 'Remove 3.txt');
      expect(all(chat, '[part=attachment]')).to.have.length(9);
    });
  });
});
