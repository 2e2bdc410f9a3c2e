import { expect } from 'chai';
import { html } from 'lit';
import { key, openChat, remoteChat, runningChat } from '../../testing/chat.js';
import { all, buttons, heard, mount, one, painted, press, until } from '../../testing/dom.js';
import { isOnScreen } from '../../testing/on-screen.js';

const models = [
  { value: 'small', label: 'Small' },
  { value: 'large', label: 'Large', group: 'Slower' },
];
const mode = {
  id: 'mode',
  label: 'Mode',
  prominent: true,
  value: 'ask',
  choices: [{ value: 'ask' }, { value: 'plan' }],
};
const effort = {
  id: 'effort',
  label: 'Effort',
  value: 'low',
  choices: [{ value: 'low' }, { value: 'high' }],
};
const info = { models, model: 'small', settings: [mode, effort] };

/** Whether a click on its middle would reach the control. */
function isInReach(control) {
  const { x, y, width, height } = control.getBoundingClientRect();
  return control.getRootNode().elementFromPoint(x + width / 2, y + height / 2) === control;
}

const picker = (root, name) =>
  until(() => one<HTMLSelectElement>(root, `select[aria-label=${name}]`));

async function choose(root, name, value) {
  const select = await picker(root, name);
  select.value = value;
  select.dispatchEvent(new Event('change'));
  await painted();
  return select;
}

describe('session-settings', () => {
  it('is in the composer only once the host offers something', async () => {
    const { chat, emit } = await remoteChat();
    expect(all(chat, 'session-settings, context-meter')).to.deep.equal([]);
    await emit({ type: 'session.updated', info: { models } });
    const select = await picker(chat, 'Model');
    expect([isInReach(select), select.selectedOptions[0].text]).to.deep.equal([true, 'Default']);
    expect(buttons(chat, 'More settings')).to.deep.equal([]);
  });

  it('gives the next run what was chosen with the keyboard', async () => {
    const { chat, send, runs } = await openChat({ info });
    for (const name of ['Model', 'Mode']) {
      (await picker(chat, name)).focus();
      await key('ArrowDown');
    }
    await send('Go');
    const { model, settings } = (await until(() => runs[0])).request.info;
    expect([model, ...settings.map(({ value }) => value)]).to.deep.equal(['large', 'plan', 'low']);
  });

  it('marks a choice until the host answers, and takes back one that it refuses', async () => {
    const { chat, commands, send } = await remoteChat({ info });
    const select = await choose(chat, 'Mode', 'plan');
    expect([select.value, select.ariaBusy]).to.deep.equal(['plan', 'true']);
    commands[0].refuse(new Error('Not in this folder.'));
    const refusal = await until(() => one(one(chat, 'session-settings'), '[role=alert]'));
    expect(isOnScreen('Not in this folder.', refusal)).to.equal(true);
    await painted();
    expect([select.value, select.ariaBusy]).to.deep.equal(['ask', 'false']);
    await send('Never mind');
    expect(refusal.isConnected).to.equal(false);
  });

  it('follows a change that is made elsewhere, even to a model that is not listed', async () => {
    const { chat, emit } = await remoteChat({ info });
    const select = await picker(chat, 'Model');
    for (const model of ['large', 'unlisted', 'small']) {
      await emit({ type: 'session.updated', info: { model } });
      await until(() => select.value === model);
    }
    expect([...select.options].map(({ text }) => text)).to.deep.equal(['Small', 'Large']);
  });

  it('opens the other settings from a button, and Escape closes them without stopping the run', async () => {
    const { chat, runs } = await runningChat({ info });
    const select = await picker(chat, 'Effort');
    expect(isInReach(select)).to.equal(false);
    buttons(chat, 'More settings')[0].focus();
    await press(chat, 'More settings');
    expect(isInReach(select)).to.equal(true);
    await key('Escape');
    expect([isInReach(select), runs[0].context.signal.aborted]).to.deep.equal([false, false]);
  });

  it('keeps every control inside a narrow composer', async () => {
    const long = [{ value: 'a-model-with-a-very-long-name-'.repeat(3) }];
    const context = { used: 1, size: 2 };
    const { chat } = await runningChat({
      info: { ...info, context, models: long, model: long[0].value },
    });
    chat.parentElement.style.width = '320px';
    await picker(chat, 'Model');
    await until(() => one(chat, '[role=meter]'));
    const frame = one(chat, '[part=composer]');
    const { left, right } = frame.getBoundingClientRect();
    const boxes = all(frame, '.row > .picker, button, [role=meter]').map((control) =>
      control.getBoundingClientRect(),
    );
    expect(boxes).to.have.length(7);
    for (const box of boxes) expect([box.left > left, box.right < right]).to.not.include(false);
  });

  it('works alone, from properties and events', async () => {
    const settings = await mount(
      html`<session-settings
        .models=${models}
        model="small"
        .settings=${[mode]}
      ></session-settings>`,
    );
    const events = heard(settings, 'lt-command');
    await choose(settings, 'Model', 'large');
    await choose(settings, 'Mode', 'plan');
    expect(events.map(({ command }) => command)).to.deep.equal([
      { type: 'session.update', info: { model: 'large' } },
      { type: 'setting.choose', settingId: 'mode', value: 'plan' },
    ]);
  });
});
