import { expect } from 'chai';
import { html } from 'lit';
import { runningChat } from '../../testing/chat.js';
import {
  all,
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

const labelled = (root: Element, label: string) =>
  all<HTMLInputElement>(root, 'input, select, textarea').find(({ labels }) =>
    textOf(labels![0]!).startsWith(label),
  )!;

function fill(root: Element, values: Record<string, string | true>) {
  for (const [label, value] of Object.entries(values)) {
    const control = labelled(root, label);
    if (value === true) control.click();
    else Object.assign(control, { value }).dispatchEvent(new Event('input', { bubbles: true }));
  }
}

async function card(schema: object) {
  await import('./define.js');
  const element = await mount(
    html`<form-card .ask=${{ id: 'f', kind: 'form', schema }}></form-card>`,
  );
  const answers = heard(element, 'lt-answer');
  const submit = async () => (await press(element, 'Submit'), answers.pop()?.answer.output);
  return { element, submit };
}

describe('form-card', () => {
  it('is still half filled when its chat is drawn anew, until it is answered', async () => {
    const { chat, session, runs } = await runningChat();
    const schema = { properties: { city: { type: 'string' }, pets: { type: 'boolean' } } };
    const ask = { id: 'f', kind: 'form', title: 'Where to?', schema } as const;
    const answered = runs[0]!.context.ask(ask);
    await until(() => isOnScreen('Where to?'));
    fill(chat, { City: 'Oslo', Pets: true });
    const again = Object.assign(document.createElement('agent-chat'), { session });
    chat.replaceWith(again);
    await until(() => isOnScreen('Where to?'));
    await press(again, 'Submit');
    expect((await answered).output).to.deep.equal({ city: 'Oslo', pets: true });
    await until(() => !JSON.stringify(sessionStorage).includes('Oslo'));
  });

  it("loads in a chat, keeps what was entered through the host's refusal, and answers", async () => {
    const { chat, runs } = await runningChat();
    const schema = { properties: { guests: { type: 'integer', multipleOf: 2 } } };
    const answered = runs[0]!.context.ask({ id: 'f', kind: 'form', title: 'How many?', schema });
    const declined = runs[0]!.context.ask({ id: 'g', kind: 'form', schema });
    await until(() => isOnScreen('How many?'));
    fill(chat, { Guests: '3' });
    await press(chat, 'Submit');
    await until(() => isOnScreen('multiple of 2'));
    expect(labelled(one(chat, 'form-card'), 'Guests').value).to.equal('3');
    fill(chat, { Guests: '4' });
    await press(chat, 'Submit');
    expect(await answered).to.eql({ approved: true, output: { guests: 4 } });
    await painted();
    expect(labelled(one(chat, 'form-card'), 'Guests').value).to.equal('');
    await press(chat, 'Decline');
    expect(await declined).to.eql({ approved: false });
  });

  it('gives each kind of field its own type, with defaults, and leaves out what is empty', async () => {
    const { element, submit } = await card({
      $defs: { Size: { title: 'SizeEnum', enum: [1, 2], enumNames: ['Small', 'Large'] } },
      properties: {
        name: { type: 'string', default: '<b>Ana</b>' },
        price: { anyOf: [{ type: 'number' }, { type: 'null' }] },
        note: { type: ['string', 'null'] },
        unsaid: { type: 'string' },
        day: { type: 'string', format: 'date' },
        at: { type: 'string', format: 'date-time', default: '2027-01-02T03:04:00Z' },
        gift: { type: 'boolean' },
        size: { $ref: '#/$defs/Size' },
        view: { oneOf: [{ const: 's', title: 'Sea' }], default: 's' },
        meals: { type: 'array', items: { anyOf: [{ const: 'b', title: 'Breakfast' }] } },
        billing: { type: 'object' },
      },
      required: ['note', 'gift', 'size'],
    });
    fill(element, { Price: '1.5', Day: '2027-03-04', Large: true, Breakfast: true });
    fill(element, { 'Billing (JSON)': '{"vat": [1]}' });
    expect(await submit()).to.eql({
      name: '<b>Ana</b>',
      price: 1.5,
      note: null,
      day: '2027-03-04',
      at: '2027-01-02T03:04:00.000Z',
      gift: false,
      size: 2,
      view: 's',
      meals: ['b'],
      billing: { vat: [1] },
    });
  });

  it('says what is wrong beside each field, goes to the first, and clears what is mended', async () => {
    const { element, submit } = await card({
      properties: {
        city: { type: 'string' },
        code: { type: 'string', maxLength: 2 },
        tags: { type: 'array', items: { enum: ['Red'] }, minItems: 1 },
        extra: {},
      },
      required: ['city', 'tags'],
    });
    fill(element, { Code: 'abc', Extra: '{' });
    expect(await submit()).to.equal(undefined);
    expect(focused()).to.equal(labelled(element, 'City'));
    expect(all(element, '[aria-invalid=true]')).to.have.length(3);
    for (const words of ['is required', 'at most 2', 'at least 1'])
      expect(isOnScreen(words), words).to.equal(true);
    fill(element, { City: 'Oslo', Code: '😀😀', Red: true, Extra: '' });
    await painted();
    expect(all(element, '.refusal').map(textOf).join('')).to.equal('');
    expect(await submit()).to.eql({ city: 'Oslo', code: '😀😀', tags: ['Red'] });
  });

  it('draws a schema that is no object as one field, and a malformed one as JSON', async () => {
    const single = await card({ type: 'boolean' });
    expect(await single.submit()).to.equal(false);
    const odd = await card({ properties: { a: null, b: { $ref: '#/properties/b' } }, required: 1 });
    expect(textOf(odd.element)).to.include('A (JSON)').and.include('B (JSON)');
  });
});
