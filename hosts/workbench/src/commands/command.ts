import type { Pane } from '../state/pane.js';
import type { Workbench } from '../state/workbench.js';

export interface CommandContext {
  /** Where it was typed. `pane.session` is its session, and `pane.show` answers the user. */
  readonly pane: Pane;
  readonly workbench: Workbench;
}

/** A slash command that runs in the page. */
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

/** Folders at the root of a file system, which would otherwise pass for commands. */
const rootFolders =
  /^(bin|boot|dev|etc|home|lib|media|mnt|opt|proc|root|run|sbin|srv|sys|tmp|usr|var|Applications|Library|Users|Volumes)$/;

/** Reads a line as a slash command. A path, such as `/etc/hosts` or `/notes.md`, is not one. */
export function parseLine(text: string): { name: string; args: string } | undefined {
  const [word, args] = splitWord(text);
  const name = /^\/([a-z][\w-]*)$/i.exec(word)?.[1];
  return name && !rootFolders.test(name) ? { name: name.toLowerCase(), args } : undefined;
}
