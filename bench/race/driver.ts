// Runs in the page: paces deltas, watches for sentinels and inspects the final DOM.
import type { Mount, Renderer } from './contender.js';
import type { Sentinel, Workload } from './workloads.js';

export interface Timing {
  /** Milliseconds between frames. */
  gaps: number[];
  /** Frames until each sentinel was in the DOM. 0 is the first frame after it was appended. */
  lags: number[];
  timedOut: boolean;
  progress: number;
}

export interface Inspection {
  nodes: number;
  highlighted: boolean;
  missing: string[];
}

const SETTLE_FRAMES = 15; // Counted after the last sentinel shows, so deferred work is paid for.
const GIVE_UP_FRAMES = 180;
const scroller = document.getElementById('scroller') as HTMLElement;

// Resolves in a task just after the next frame. Deltas appended there, like network chunks,
// can reach the following frame whether a renderer works at once, in a task or in rAF.
const channel = new MessageChannel();
const afterFrame = (): Promise<unknown> =>
  new Promise((resolve) => {
    channel.port1.onmessage = resolve;
    requestAnimationFrame(() => channel.port2.postMessage(0));
  });

/** Visits the flat tree (open shadow roots included) last node first, until `visit` returns true. */
function walkBack(node: Node, visit: (node: Node) => boolean): boolean {
  if (/^(style|script|template)$/.test((node as Element).localName)) return false;
  if (visit(node)) return true;
  const assigned = (node as Partial<HTMLSlotElement>).assignedNodes?.();
  if (assigned?.length) return assigned.reverse().some((child) => walkBack(child, visit));
  for (
    let child = ((node as Element).shadowRoot ?? node).lastChild;
    child;
    child = child.previousSibling
  ) {
    if (walkBack(child, visit)) return true;
  }
  return false;
}

// Reads only the end of the document, so that watching costs next to nothing.
function tail(root: Node, length: number): string {
  let text = '';
  walkBack(root, (node) => node instanceof Text && (text = node.data + text).length >= length);
  return text;
}

let container: HTMLElement;
let renderer: Renderer;
let work: Workload;

export async function prepare(entry: string, warmup: Workload, measured: Workload): Promise<void> {
  const { mount } = (await import(entry)) as { mount: Mount };
  const open = async (): Promise<Renderer> => {
    container = document.createElement('div');
    scroller.replaceChildren(container);
    // Observers run after layout, so pinning forces no extra one.
    new ResizeObserver(() => (scroller.scrollTop = scroller.scrollHeight)).observe(container);
    const view = await mount(container);
    await afterFrame();
    return view;
  };
  // A short first message loads lazy chunks and grammars outside the measurement.
  await stream(await open(), warmup, 20_000);
  await new Promise((resolve) => setTimeout(resolve, 500));
  renderer = await open();
  work = measured;
}

export const run = (capMs: number): Promise<Timing> => stream(renderer, work, capMs);

async function stream(
  view: Renderer,
  { frames, sentinels }: Workload,
  capMs: number,
): Promise<Timing> {
  const gaps: number[] = [];
  const lags: number[] = [];
  let waiting: Sentinel[] = [];
  let sent = 0;
  let settled = 0;
  let frame = 0;
  await afterFrame();
  const start = performance.now();
  let last = start;
  for (
    ;
    settled < SETTLE_FRAMES && frame < frames.length + GIVE_UP_FRAMES && last - start < capMs;
    frame++
  ) {
    for (const delta of frames[frame] ?? []) {
      view.append(delta);
      sent += delta.length;
    }
    if (frame === frames.length - 1) view.end();
    waiting.push(...sentinels.filter((s) => s.frame === frame));
    await afterFrame();
    const now = performance.now();
    gaps.push(now - last);
    last = now;
    if (waiting[0]) {
      const text = tail(container, sent - waiting[0].offset + 1000);
      for (const s of waiting) if (text.includes(s.word)) lags.push(frame - s.frame);
      waiting = waiting.filter((s) => !text.includes(s.word));
    }
    if (frame >= frames.length && !waiting.some((s) => s === sentinels.at(-1))) settled++;
  }
  lags.push(...waiting.map((s) => frame - s.frame));
  return {
    gaps,
    lags,
    timedOut: last - start >= capMs,
    progress: Math.min(1, frame / frames.length),
  };
}

export function inspect(): Inspection {
  const parent = (node: Element | Text): Element =>
    node.assignedSlot ?? node.parentElement ?? (node.parentNode as ShadowRoot).host;
  const shown = (element: Element): boolean =>
    getComputedStyle(element).display === 'contents'
      ? shown(parent(element))
      : element.checkVisibility({ visibilityProperty: true, opacityProperty: true });
  const colours = new Set();
  let nodes = 0;
  let text = '';
  walkBack(container, (node) => {
    nodes++;
    if (!(node instanceof Text) || !shown(parent(node))) return false;
    text = node.data + text;
    if (colours.size < 3 && parent(node).closest('pre'))
      colours.add(getComputedStyle(parent(node)).color);
    return false;
  });
  return {
    nodes,
    highlighted: colours.size >= 3,
    missing: work.sentinels.map((s) => s.word).filter((word) => !text.includes(word)),
  };
}
