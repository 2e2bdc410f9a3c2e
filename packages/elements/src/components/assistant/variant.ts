// `variant="assistant"` and `participants`. Only this file is part of every chat: what the rest of
// the folder draws, and its styles, load when they are first shown.
import { loadLate } from '../../load-late.js';

/** `assistant` is for a company's customers: it shows no model names, tokens, timers or JSON. */
export type Variant = 'default' | 'assistant';

/** How one side of the conversation is shown. */
export interface Participant {
  readonly name?: string;
  /** The address of a picture, or a character or two, such as initials or an emoji. */
  readonly avatar?: string;
}

export interface Participants {
  readonly assistant?: Participant;
  readonly user?: Participant;
}

/** `loadLate` for any element of this folder. */
export const loadAssistant = (): unknown => loadLate(() => import('./assistant.define.js'));
