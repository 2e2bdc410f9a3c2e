import { defineElement } from '../../define-element.js';
import { CodeBlock } from './code-block.js';

defineElement('code-block', CodeBlock);

declare global {
  interface HTMLElementTagNameMap {
    'code-block': CodeBlock;
  }
}
