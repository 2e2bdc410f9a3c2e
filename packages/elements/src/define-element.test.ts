import { expect } from 'chai';
import './define.js';
import { defineElement } from './define-element.js';

describe('defineElement', () => {
  it('keeps the first class when a tag is defined again', () => {
    class First extends HTMLElement {}
    defineElement('defined-twice', First);
    defineElement('defined-twice', First);
    expect(customElements.get('defined-twice')).to.equal(First);
  });
});

describe('liveturn/define', () => {
  it('loads a rarer tag when the page first has it', async () => {
    expect(customElements.get('context-meter')).to.equal(undefined);
    const page = document.body.appendChild(document.createElement('div'));
    page.innerHTML = '<p><context-meter></context-meter></p>';
    await customElements.whenDefined('context-meter');
    expect(customElements.get('mcp-app')).to.equal(undefined);
    page.remove();
  });
});
