// The one way in which elements load late: the module that defines a tag is imported when the tag
// is first drawn, and the browser upgrades the element where it stands. Until then the element
// shows its light children, so a stand-in or the notice of a failure goes there.
import { html, nothing, render, type ElementPart } from 'lit';
import { directive, Directive } from 'lit/directive.js';
import { translate } from './i18n/strings-controller.js';
import { languageOf } from './i18n/languages.js';

/** Imports the module that defines a tag. */
export type ImportDefinition = () => Promise<unknown>;

const firstRetryMs = 1000;
const longestRetryMs = 30_000;

/**
 * Has an element's tag defined, unless it is already. It settles after the first attempt, and never
 * rejects. If that fails, the element says so, and tries again for as long as it is in the page.
 */
export async function loadDefinition(element: Element, load: ImportDefinition): Promise<void> {
  if (customElements.get(element.localName)) return;
  try {
    await load();
  } catch (error) {
    console.error(`liveturn: <${element.localName}> did not load.`, error);
    offerRetry(element, () => load().catch(() => undefined));
  }
}

function offerRetry(element: Element, retry: ImportDefinition): void {
  const language = languageOf(element);
  const notice = Object.assign(document.createElement('div'), { className: 'not-loaded' });
  render(
    html`<span role="alert">${translate(language, 'notLoaded')}</span>
      <button @click=${retry}>${translate(language, 'retry')}</button>`,
    element.appendChild(notice),
  );
  void customElements.whenDefined(element.localName).then(() => notice.remove());
  const retryAfter = (delay: number): unknown =>
    setTimeout(async () => {
      if (!notice.isConnected) return;
      await retry();
      retryAfter(Math.min(2 * delay, longestRetryMs));
    }, delay);
  retryAfter(firstRetryMs);
}

/** The tags to look out for. They share one observer, as the page has one registry of tags. */
const awaited = new Map<string, ImportDefinition>();
const begun = new WeakSet<Element>();
let observer: MutationObserver | undefined;

function loadAwaitedIn(node: Node): void {
  if (!(node instanceof Element)) return;
  for (const element of [node, ...node.querySelectorAll(':not(:defined)')]) {
    const load = awaited.get(element.localName);
    if (!load || begun.has(element)) continue;
    begun.add(element);
    void loadDefinition(element, load);
  }
}

/** Loads each of these tags when the page's own markup first has it. It sees into no shadow root. */
export function loadWhenInPage(loaders: Readonly<Record<string, ImportDefinition>>): void {
  if (typeof MutationObserver === 'undefined') return;
  for (const [tag, load] of Object.entries(loaders)) awaited.set(tag, load);
  observer ??= new MutationObserver((changes) => {
    for (const { addedNodes } of changes) addedNodes.forEach(loadAwaitedIn);
  });
  observer.observe(document, { childList: true, subtree: true });
  loadAwaitedIn(document.documentElement);
}

class LoadLateDirective extends Directive {
  #hasStarted = false;

  override update({ element }: ElementPart, [load]: [ImportDefinition]): unknown {
    if (!this.#hasStarted) void loadDefinition(element, load);
    this.#hasStarted = true;
    return nothing;
  }

  render(load: ImportDefinition): unknown {
    return load;
  }
}

/** `loadDefinition` in a template: `<tool-row ${loadLate(() => import('./define.js'))}>`. */
export const loadLate = directive(LoadLateDirective);
