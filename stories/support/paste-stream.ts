import { css, html, LitElement } from 'lit';
import { property } from 'lit/decorators.js';
import { describeError, type AgentEvent } from '#core';
import { defineElement } from '#elements/define-element.js';
import { decode } from '#sources';
import { emit, prompt, type Step } from './script.js';
import type { TurnPlayer } from './turn-player.js';

/** The turn that a captured response amounts to. */
export async function stepsOf(capture: string): Promise<Step[]> {
  const events: AgentEvent[] = [];
  try {
    await decode(new Response(capture)).forEach((event) => events.push(event));
    events.push({ type: 'run.ended', outcome: 'done' });
  } catch (error) {
    events.push({ type: 'run.ended', outcome: 'failed', error: describeError(error) });
  }
  const output = events.filter(({ type }) => type !== 'run.started');
  return [
    ...prompt('pasted', 'Play the stream that I pasted.'),
    ...output.flatMap((event) => emit(event, 30)),
  ];
}

/** Asks for a captured response in a dialog, which leaves the whole page to the player around it. */
class PasteStream extends LitElement {
  static override styles = css`
    button {
      min-block-size: 28px;
      font: inherit;
    }

    dialog {
      inline-size: 40rem;
      box-sizing: border-box;
      border: 1px solid light-dark(#e2e4e8, #303238);
      border-radius: 10px;
    }

    textarea {
      display: block;
      inline-size: 100%;
      block-size: min(50vh, 20rem);
      box-sizing: border-box;
      margin-block: 8px;
    }
  `;

  /** What the field holds at first. */
  @property() sample = '';

  protected override render(): unknown {
    return html`<button @click=${() => this.renderRoot.querySelector('dialog')?.showModal()}>
        Paste a stream…
      </button>
      <dialog aria-label="Paste a stream">
        <form method="dialog">
          <label>
            A captured response, in any supported format. It does not leave this page.
            <textarea .value=${this.sample} @focus=${this.#select}></textarea>
          </label>
          <button @click=${this.#watch}>Watch</button>
          <button>Cancel</button>
        </form>
      </dialog>`;
  }

  readonly #select = ({ target }: Event): void => (target as HTMLTextAreaElement).select();

  readonly #watch = async (): Promise<void> => {
    const steps = await stepsOf(this.renderRoot.querySelector('textarea')?.value ?? '');
    await this.closest<TurnPlayer>('turn-player')?.play(steps);
  };
}

export function definePasteStream(): void {
  defineElement('paste-stream', PasteStream);
}
