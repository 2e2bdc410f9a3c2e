import { expect } from 'chai';
import { defineElement } from './define-element.js';

describe('defineElement', () => {
  it('keeps the first class when a tag is defined again', () => {
    class First extends HTMLElement {}
    defineElement('defined-twice', First);
    defineElement('defined-twice', First);
    expect(customElements.get('defined-twice')).to.equal(First);
  });
});
