import '../components/code-block/define.js';
import { defineElement } from '../define-element.js';
import { Diagram } from './diagram.js';

defineElement('lt-diagram', Diagram);

declare global {
  interface HTMLElementTagNameMap {
    'lt-diagram': Diagram;
  }
}
