import type { Pane } from '../state/pane.js';
import type { Workbench } from '../state/workbench.js';

export interface CommandContext {
  /** Where it was typed. `pane.session` is its session, and `pane.show` answers the user. */
  readonly pane: Pane;
  readonly workbench: Workbench;
}

export interface WorkbenchCommand {
  /** Without the slash. */
  readonly name: string;
  /** Its arguments, for `/help`. */
  readonly usage?: string;
  readonly description: string;
  /** It needs the host's own agents, so it is not offered in front of an ACP agent. */
  readonly needsAgents?: boolean;
  /** The message of what it throws is shown to the user. */
  run(args: string, context: CommandContext): void | Promise<void>;
}

/** The first word, and all that follows it. */
export function splitWord(text: string): [word: string, rest: string] {
  const [, word = '', rest = ''] = /^\s*(\S*)\s*(.*)$/s.exec(text) ?? [];
  return [word, rest.trimEnd()];
}

export function oneOf<Choice extends string>(text: string, choices: readonly Choice[]): Choice {
  const choice = choices.find((known) => known === text.toLowerCase());
  if (choice) return choice;
  throw new Error(`Choose from: ${choices.join(', ')}.`);
}
