import { expect } from 'chai';
import { html } from 'lit';
import arabic from './locales/ar.js';
import japanese from './locales/ja.js';
import { mount, painted, textOf, until } from '../testing/dom.js';
import { english } from './english.js';
import { registerStrings } from './register-strings.js';

function activity(lang: string, count: number) {
  const parts = Array(count).fill({ type: 'tool', name: 'x', state: 'done' });
  return mount(html`<div lang=${lang}><tool-activity .parts=${parts}></tool-activity></div>`);
}

const placeholdersOf = (phrase) => ((phrase.other ?? phrase).match(/\{\w+\}/g) ?? []).sort();

describe('strings', () => {
  for (const [name, table] of Object.entries({ arabic, japanese })) {
    it(`are all translated into ${name}, with the same placeholders`, () => {
      expect(table).to.have.all.keys(Object.keys(english));
      for (const [key, phrase] of Object.entries(english)) {
        expect(placeholdersOf(table[key]), key).to.deep.equal(placeholdersOf(phrase));
      }
    });
  }

  it('load for the nearest lang, with its plurals and digits, and follow a change', async () => {
    const element = await activity('ar-EG', 3);
    await until(() => textOf(element) === '٣ استدعاءات للأدوات…');
    element.lang = 'JA_jp';
    await until(() => textOf(element) === 'ツール呼び出し 3 件…');
  });

  it('fall back on English, with English plurals, for an unknown or malformed lang', async () => {
    for (const lang of ['ko', 'not a language', ''])
      expect(textOf(await activity(lang, 1))).to.equal('1 tool call…');
  });

  it('can be replaced while they show, and name a wrong key', async () => {
    const element = await activity('de-AT', 2);
    registerStrings('de', { toolCallsActive: { one: 'Ein Aufruf', other: '{count} Aufrufe' } });
    await painted();
    expect(textOf(element)).to.equal('2 Aufrufe');
    expect(() => registerStrings('de', { stopp: 'Halt' })).to.throw('"stopp"');
    expect(() => registerStrings('de', { reads: { one: 'x' } })).to.throw('"reads"');
  });
});
