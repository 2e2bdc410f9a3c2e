import { nothing, type ElementPart } from 'lit';
import { directive, Directive } from 'lit/directive.js';
import { customPropertyOf } from './tokens.js';

class AccentDirective extends Directive {
  #shown: string | undefined;

  override update({ element }: ElementPart, [color]: [string | undefined]): unknown {
    if (color === this.#shown) return nothing;
    this.#shown = color;
    // It comes from a backend. As anything but a colour, it could make a background load a URL.
    const isColor =
      color !== undefined && !/\burl\(|\\/i.test(color) && CSS.supports('color', color);
    const { style } = element as HTMLElement;
    style.setProperty(customPropertyOf('agentAccent'), isColor ? color : null);
    return nothing;
  }

  render(color: string | undefined): unknown {
    return color;
  }
}

/** Sets the agent's accent on an element, without the `style` attribute that a strict CSP blocks. */
export const agentAccent = directive(AccentDirective);
