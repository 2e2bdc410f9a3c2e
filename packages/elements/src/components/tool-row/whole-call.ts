// A host may send only an excerpt of a large result. This puts the rest in, once it has been fetched.
import { html, type ReactiveControllerHost } from 'lit';
import { loadLate } from '../../load-late.js';
import type { WholeResult } from '../../stored/stored-result.js';
import type { ToolCall } from './describe.js';

const keyOf = ({ stored }: ToolCall): string => `${stored?.output} ${stored?.liveOutput}`;

const isExcerpt = ({ stored }: ToolCall): boolean => !!(stored?.output ?? stored?.liveOutput);

export class WholeCall {
  readonly #row: ReactiveControllerHost;
  #fetched: { key: string; result: WholeResult } | undefined;
  /** The same call always gives the same object, since a renderer starts again for each new one. */
  readonly #made = new WeakMap<ToolCall, ToolCall>();

  constructor(row: ReactiveControllerHost) {
    this.#row = row;
  }

  /** The call with as much of its result as there is. */
  of(tool: ToolCall): ToolCall {
    if (this.#fetched?.key !== keyOf(tool)) return tool;
    const whole = this.#made.get(tool) ?? { ...tool, ...this.#fetched.result, stored: undefined };
    this.#made.set(tool, whole);
    return whole;
  }

  /** The call, unless its result is still an excerpt. */
  onlyWhole(tool: ToolCall): ToolCall | undefined {
    const call = this.of(tool);
    return isExcerpt(call) ? undefined : call;
  }

  /** What fetches the rest, and shows how far that has come. */
  render(tool: ToolCall, isWanted: boolean): unknown {
    if (this.onlyWhole(tool)) return undefined;
    const onWhole = (result: WholeResult): void => {
      this.#fetched = { key: keyOf(tool), result };
      this.#row.requestUpdate();
    };
    return html`<lt-stored-result
      .stored=${tool.stored}
      .isWanted=${isWanted}
      .onWhole=${onWhole}
      ${loadLate(() => import('../../stored/define.js'))}
    ></lt-stored-result>`;
  }
}
