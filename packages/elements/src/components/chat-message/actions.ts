// The buttons beneath a message. Copy, Edit and Regenerate are entries like an application's own.
import { html } from 'lit';
import type { Message } from '#core';
import { icon } from '../../controls/icons.js';

/** Something that the user can do with a message. */
export interface MessageAction {
  /** The kit's own are `copy`, `edit` and `regenerate`. */
  readonly id: string;
  /** The button's name. It is also its text, unless there is an icon. */
  readonly label: string;
  /** The `d` of a line path on a 16 × 16 grid, an element to copy, or a character such as an emoji. */
  readonly icon?: string | Element;
  /** Whose messages have it. By default, everyone's. */
  readonly roles?: readonly Message['role'][];
  /** The message of what this throws, or rejects with, is shown beside the button. */
  run(message: Message): unknown;
}

/**
 * A list follows the kit's own actions, and an entry with the id of one of those takes its place. A
 * function gets the kit's own actions for a message, and returns all that are to be shown, in order.
 */
export type MessageActions =
  | readonly MessageAction[]
  | ((builtIn: MessageAction[], message: Message) => readonly MessageAction[]);

/** The actions that a message shows. */
export function actionsFor(
  message: Message,
  builtIn: MessageAction[],
  given: MessageActions = [],
): MessageAction[] {
  const all = typeof given === 'function' ? given(builtIn, message) : [...builtIn, ...given];
  const byId = new Map(all.map((action) => [action.id, action]));
  return [...byId.values()].filter(({ roles }) => roles?.includes(message.role) ?? true);
}

function pictureOf(source: string | Element): unknown {
  if (typeof source !== 'string') return source.cloneNode(true);
  return /^\s*m\s*[-.\d]/i.test(source) ? icon(source) : source;
}

export function renderAction({ label, icon }: MessageAction, onClick: () => void): unknown {
  return html`<button
    class="icon-button ${icon ? '' : 'worded'}"
    part="action"
    aria-label=${label}
    title=${label}
    @click=${onClick}
  >
    ${icon ? pictureOf(icon) : label}
  </button>`;
}
