import { sendKeys } from '@web/test-runner-commands';
import { expect } from 'chai';
import { html } from 'lit';
import { key, openChat, runningChat } from '../../testing/chat.js';
import {
  all,
  buttons,
  heard,
  mount,
  one,
  painted,
  press,
  textOf,
  until,
} from '../../testing/dom.js';
import { isOnScreen } from '../../testing/on-screen.js';

const picture = '/packages/elements/src/components/stream-message/fixtures/dot.svg';

async function attach(root, file = new File(['x'], 'dot.png', { type: 'image/png' })) {
  const transfer = new DataTransfer();
  transfer.items.add(file);
  const picker = one<HTMLInputElement>(root, 'input[type=file]');
  picker.files = transfer.files;
  picker.dispatchEvent(new Event('change'));
  await painted();
}

/** A function for the kit to call, whose promises the test settles. */
function byHand() {
  const calls = [];
  const call = (value, context) =>
    new Promise((resolve, reject) => calls.push({ value, ...context, resolve, reject }));
  return { calls, call };
}

describe('upload', () => {
  async function uploadingChat() {
    const { calls, call } = byHand();
    const view = await openChat();
    view.chat.upload = call;
    await painted();
    await attach(view.chat);
    await until(() => one(view.chat, '[role=progressbar]'));
    return { ...view, calls };
  }

  it('shows its progress, holds Send, and then sends the whole address and shows the image', async () => {
    const { chat, calls, runs, send } = await uploadingChat();
    chat.accept = 'image/*';
    await painted();
    await attach(chat, new File(['x'], 'refused.txt'));
    calls[0].onProgress({ loaded: 2, total: 5 });
    await send('Look');
    await key('Enter');
    expect([runs.length, isOnScreen('40%'), isOnScreen('Sends when')]).to.deep.equal([
      0,
      true,
      true,
    ]);
    calls[0].resolve({ url: picture });
    await until(() => one<HTMLImageElement>(chat, 'img.picture')?.naturalWidth);
    expect(runs).to.have.length(1);
    const file = { url: location.origin + picture, mediaType: 'image/png', name: 'dot.png' };
    expect(runs[0].request.messages[0].parts[0]).to.include(file);
  });

  it('says why it failed, and sends nothing until it is retried', async () => {
    const { chat, calls, runs, send, field } = await uploadingChat();
    await send('Look');
    calls[0].reject(new Error('The disk is full.'));
    await until(() => isOnScreen('dot.png was not uploaded: The disk is full.'));
    await key('Enter');
    expect([runs.length, field.value]).to.deep.equal([0, 'Look']);
    await press(chat, 'Retry uploading');
    calls[1].resolve({});
    await until(() => isOnScreen('no "url"'));
    await press(chat, 'Retry uploading');
    calls[2].resolve({ url: picture });
    await key('Enter');
    expect(runs[0].request.messages[0].parts).to.have.length(2);
  });

  it('aborts when cancelled, and a Send that waited does not go without the file', async () => {
    const { chat, calls, runs, send, field } = await uploadingChat();
    await send('Look');
    await press(chat, 'Cancel uploading');
    calls[0].resolve({ url: picture });
    await painted();
    expect([calls[0].signal.aborted, runs.length, field.value]).to.deep.equal([true, 0, 'Look']);
    expect(all(chat, '[part=attachment]')).to.have.length(0);
  });
});

describe('mentions', () => {
  const [ann, annLee, bo] = ['Ann', 'Ann Lee', 'Bo'].map((label, id) => ({ id: `${id}`, label }));
  const options = (root) => all(root, '[role=option]').map(textOf);

  async function mentioning(search, view?) {
    view ??= await openChat();
    view.chat.mentions = [{ trigger: '@', search }];
    await until(() => one(view.chat, 'lt-mentions:defined'));
    view.field.focus();
    return view;
  }

  it('are chosen by keyboard, and sent if they are still in the text', async () => {
    const { chat, field, session } = await mentioning(() => [ann, annLee, bo]);
    for (const steps of [0, 1, 2]) {
      await sendKeys({ type: '@' });
      await until(() => options(chat).length);
      for (let step = 0; step < steps; step++) await key('ArrowDown');
      expect(field.getAttribute('aria-activedescendant')).to.equal(`mention-${steps}`);
      await key('Enter');
    }
    expect(field.value).to.equal('@Ann @Ann Lee @Bo ');
    field.setSelectionRange(0, 4);
    chat.insertText('Ask');
    chat.addEventListener('lt-send', (event) => (event.metadata.page = 'cart'));
    await key('Enter');
    const [{ metadata, parts }] = session.state.conversation.messages;
    expect(parts[0].text).to.equal('Ask @Ann Lee @Bo');
    expect(metadata).to.deep.equal({ mentions: [annLee, bo], page: 'cart' });
  });

  it('search after a pause, drop a late result, and say when a search fails', async () => {
    const { calls, call } = byHand();
    const { chat } = await mentioning(call);
    for (const typed of 'me@shop @an') chat.insertText(typed);
    await until(() => calls.length);
    chat.insertText('n');
    await until(() => calls.length > 1);
    calls[1].resolve([ann]);
    calls[0].resolve([bo]);
    await painted();
    expect(calls.map(({ value, signal }) => [value, signal.aborted])).to.deep.equal([
      ['an', true],
      ['ann', false],
    ]);
    expect(options(chat)).to.deep.equal(['Ann']);
    chat.insertText('e');
    (await until(() => calls[2])).reject(new Error('Offline.'));
    await until(() => isOnScreen('The search failed: Offline.'));
  });

  it("leave an IME's keys alone, and close on Escape without stopping the run", async () => {
    const { chat, field, session } = await mentioning(() => [ann], await runningChat());
    chat.insertText('山田@');
    await until(() => options(chat).length);
    field.dispatchEvent(new KeyboardEvent('keydown', { key: 'Enter', isComposing: true }));
    await key('Escape');
    expect([field.value, options(chat)]).to.deep.equal(['山田@', []]);
    expect(field.hasAttribute('aria-controls')).to.equal(false);
    expect(session.state.conversation.run).not.to.equal(null);
  });
});

describe('a composer that stands alone', () => {
  it('keeps its text and files only if the listener asks', async () => {
    const composer = await mount(html`<prompt-composer attachments></prompt-composer>`);
    const sent = heard(composer, 'lt-send');
    await attach(composer);
    composer.insertText('Hello');
    composer.addEventListener('lt-send', (event) => event.keepDraft(), { once: true });
    await key('Enter');
    await until(() => sent.length);
    expect([composer.value, buttons(composer, 'Remove').length]).to.deep.equal(['Hello', 1]);
    composer.addEventListener('lt-send', (event) => event.preventDefault());
    await key('Enter');
    expect([composer.value, buttons(composer, 'Remove').length]).to.deep.equal(['', 0]);
    expect(sent[1].files).to.have.length(1);
  });

  it('stops once on Escape, even in a dialog', async () => {
    const dialog = await mount(
      html`<dialog open><prompt-composer running></prompt-composer></dialog>`,
    );
    const stops = heard(dialog, 'lt-stop');
    one(dialog, 'textarea').focus();
    await key('Escape');
    one(dialog, '[part=stop]').focus();
    await key('Escape');
    expect(stops).to.have.length(2);
  });
});
