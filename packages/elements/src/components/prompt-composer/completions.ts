import { html, nothing } from 'lit';
import type { Session } from '#core';
import type { StringsController } from '../../i18n/strings-controller.js';

/** A command that the composer offers after a `/`. */
export interface SlashCommand {
  /** Without the slash. */
  readonly name: string;
  readonly description?: string;
  /**
   * Runs the command in the page, with the text after its name, and nothing is sent. The message of
   * what it throws is shown. Without this, the line is sent as any other prompt is.
   */
  onRun?(args: string, context: { session: Session | undefined }): unknown;
}

/** The command that a line calls, in any letter case, and the text after its name. */
export function commandIn(
  line: string,
  commands: readonly SlashCommand[],
): [command: SlashCommand | undefined, args: string] {
  const [, typed, args = ''] = /^\/(\S+)\s*(.*)$/s.exec(line) ?? [];
  const isTyped = ({ name }: SlashCommand): boolean =>
    name.replace(/^\//, '').toLowerCase() === typed?.toLowerCase();
  return [commands.find(isTyped), args];
}

/** The commands that a half-typed `/name` could become, those that start with it first. */
export function completionsFor(text: string, commands: readonly SlashCommand[]): SlashCommand[] {
  const typed = /^\/(\S*)$/.exec(text)?.[1]?.toLowerCase();
  if (typed === undefined) return [];
  const named = commands.map((command) => ({ ...command, name: command.name.replace(/^\//, '') }));
  const rank = ({ name }: SlashCommand): number =>
    name.toLowerCase() === typed ? 0 : name.toLowerCase().startsWith(typed) ? 1 : 2;
  return named
    .filter(({ name }, index) => named.findIndex((other) => other.name === name) === index)
    .filter(({ name }) => name.toLowerCase().includes(typed))
    .sort((a, b) => rank(a) - rank(b));
}

export function renderCompletions(
  commands: readonly SlashCommand[],
  activeIndex: number,
  strings: StringsController,
  onPick: (command: SlashCommand) => void,
): unknown {
  if (commands.length === 0) return nothing;
  const options = commands.map(
    (command, index) =>
      html`<li
        id="command-${index}"
        role="option"
        aria-selected=${index === activeIndex}
        @click=${() => onPick(command)}
      >
        <bdi dir="ltr">/${command.name}</bdi> <span class="ellipsis">${command.description}</span>
      </li>`,
  );
  return html`<ul
    id="commands"
    class="menu"
    part="completions"
    role="listbox"
    tabindex="-1"
    aria-label=${strings.text('commands')}
    @mousedown=${(event: Event) => event.preventDefault()}
  >
    ${options}
  </ul>`;
}
