// How a story tells where a value came from. Plain data needs none of this, since it is printed as
// it is. A session, or anything else that cannot be printed, is made by a function in ../setups.
import { noChange, type ElementPart } from 'lit';
import { Directive, directive } from 'lit/directive.js';
import { guard } from 'lit/directives/guard.js';

export interface Call {
  readonly setup: unknown;
  readonly args: readonly unknown[];
}

/** The call that made a value, or that runs on an element. */
export const calls = new WeakMap<object, Call>();

/** Calls a setup. The story's code shows the call in place of the result. */
export function made<Args extends unknown[], Value extends object>(
  setup: (...args: Args) => Value,
  ...args: Args
): Value {
  const value = setup(...args);
  calls.set(value, { setup, args });
  return value;
}

/** Keeps a value, such as a session, while a control or a switch draws the story again. */
export const once = (make: () => unknown): unknown => guard([], make);

type Script = (element: never, ...args: never[]) => unknown;

class Run extends Directive {
  #given: readonly unknown[] = [];
  #undo: unknown;

  render(...given: unknown[]): unknown {
    return given;
  }

  override update({ element }: ElementPart, given: [Script, ...never[]]): unknown {
    if (given.every((value, index) => value === this.#given[index])) return noChange;
    this.#given = given;
    const [setup, ...args] = given;
    calls.set(element, { setup, args });
    // The copy that the code is read from belongs to another document, and nothing runs there.
    if (element.ownerDocument !== document) return noChange;
    if (typeof this.#undo === 'function') this.#undo();
    this.#undo = setup(element as never, ...args);
    return noChange;
  }
}

/** In an element's tag: calls a setup with the element, and again only if the arguments change. */
export const run: <Args extends unknown[]>(
  setup: (element: never, ...args: Args) => unknown,
  ...args: Args
) => unknown = directive(Run);
