import { expect } from 'chai';
import { html } from 'lit';
import { mount } from '../testing/dom.js';
import { applyTheme } from './json-theme.js';
import { tokenDefaults } from './tokens.js';

const chat = () => mount(html`<agent-chat></agent-chat>`);
const backgroundOf = (element: Element) => getComputedStyle(element).backgroundColor;

describe('themes', () => {
  it("follow the page's colour scheme, by default and from JSON", async () => {
    const element = await chat();
    const page = element.parentElement!;
    page.style.colorScheme = 'dark';
    expect(backgroundOf(element)).to.equal('rgb(22, 23, 26)');
    applyTheme({ background: { light: 'red', dark: 'blue' } }, page);
    expect(backgroundOf(element)).to.equal('rgb(0, 0, 255)');
    page.style.colorScheme = 'light';
    expect(backgroundOf(element)).to.equal('rgb(255, 0, 0)');
    applyTheme({}, page);
    expect(backgroundOf(element)).to.equal('rgb(255, 255, 255)');
  });

  it('accept the default of every token', async () => {
    const element = await chat();
    applyTheme(tokenDefaults, element);
    expect(element.style).to.have.length(Object.keys(tokenDefaults).length);
  });

  it('name a wrong key or value, and then change nothing', async () => {
    const element = await chat();
    const wrong = {
      '"text-muted". Did you mean "textMuted"?': { 'text-muted': 'red' },
      '"accent.night"': { accent: { light: 'red', night: 'blue' } },
      '"accent" is not a CSS color': { accent: { light: 'red' } },
      '"radius" is not a CSS length': { radius: 'big' },
    };
    for (const [message, theme] of Object.entries(wrong)) {
      expect(() => applyTheme({ background: 'red', ...theme }, element)).to.throw(message);
    }
    expect(element.style).to.have.length(0);
  });
});
