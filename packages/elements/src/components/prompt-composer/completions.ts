import { html, nothing } from 'lit';
import type { StringsController } from '../../i18n/strings-controller.js';

export interface SlashCommand {
  /** Without the slash. */
  readonly name: string;
  readonly description?: string;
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
    part="completions"
    role="listbox"
    tabindex="-1"
    aria-label=${strings.text('commands')}
    @mousedown=${(event: Event) => event.preventDefault()}
  >
    ${options}
  </ul>`;
}
