import { expect } from 'chai';
import { html } from 'lit';
import { buttons, mount, until } from '../../testing/dom.js';
import '../../testing/chat.js';

const paid = { type: 'tool', id: '0', callId: 'c', name: 'pay', state: 'done' };
const limit = { type: 'notice', id: '1', topic: 'iteration-limit', text: 'At the limit.' };
const native = { liveturn: { resumable: true } };

/** What pressing the button with this label asks for. */
async function intentOf(label: string, fields: object, variant = 'default') {
  let intent;
  const message = await mount(
    html`<chat-message
      editable
      variant=${variant}
      .message=${{ id: 'm', role: 'assistant', ...fields }}
      @lt-command=${({ command }) => (intent = command.type)}
      @lt-send=${({ text }) => (intent = text)}
    ></chat-message>`,
  );
  const find = () => buttons(message, label)[0];
  await until(() => find()?.checkVisibility({ visibilityProperty: true }));
  find().click();
  return intent;
}

describe('going on from a reply', () => {
  it('Retry starts over only if no tool has run', async () => {
    const outcome = 'failed';
    expect(await intentOf('Retry', { outcome, parts: [] })).to.equal('regenerate');
    expect(await intentOf('Retry', { outcome, parts: [paid] })).to.equal('Continue');
    expect(await intentOf('Retry', { outcome, parts: [paid], native })).to.equal('resume');
  });

  it('Continue is offered at a limit, to customers too', async () => {
    expect(await intentOf('Continue', { parts: [limit] })).to.equal('Continue');
    expect(await intentOf('Continue', { parts: [limit], native }, 'assistant')).to.equal('resume');
  });
});
