// Chat mode with plain <pre> code (no highlighting). Pacing, animation and virtualisation are off,
// because all text has to be in the DOM.
import MarkdownRender from 'markstream-vue';
import 'markstream-vue/index.css';
import { createApp, h, shallowReactive } from 'vue';
import type { Renderer } from '../contender.js';

const settings = {
  mode: 'chat',
  renderCodeBlocksAsPre: true,
  smoothStreaming: false,
  typewriter: false,
  fade: false,
  batchRendering: false,
  deferNodesUntilVisible: false,
  maxLiveNodes: 0,
} as const;

export function mount(container: HTMLElement): Renderer {
  const state = shallowReactive({ content: '', final: false });
  createApp(() => h(MarkdownRender, { ...settings, ...state })).mount(container);
  return { append: (delta) => (state.content += delta), end: () => (state.final = true) };
}
