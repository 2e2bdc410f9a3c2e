// Generates liveturn/types/jsx and liveturn/types/vue from custom-elements.json.
import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { root } from './project.mjs';
import { publicElements } from './public-elements.mjs';

/** @typedef {import('./public-elements.mjs').Element} Element */

const preamble = `import type * as kit from '../packages/elements/src/index.js';\n`;

/** @param {string} name @returns {string} `lt-send` as `LtSend`. */
const pascalCase = (name) => name.replace(/(?:^|-)(\w)/g, (_, letter) => letter.toUpperCase());

/** @param {string | undefined} text @returns {string} */
const comment = (text) => (text ? `/** ${text.replaceAll('\n', ' ')} */ ` : '');

/** @param {Element} element @param {(event: string) => string} listenerName @returns {string} */
function propsOf({ name: owner, members = [], attributes = [], events = [] }, listenerName) {
  const fields = members.filter(({ kind, readonly }) => kind === 'field' && !readonly);
  const settable = [
    ...fields.map((field) => ({ ...field, fieldName: field.name })),
    ...attributes.filter(({ name, fieldName }) => name !== fieldName),
  ];
  const lines = [
    ...settable.map(
      ({ name, fieldName, description }) =>
        `${comment(description)}'${name}'?: kit.${owner}['${fieldName}'];`,
    ),
    ...events.map(
      ({ name, type, description }) =>
        `${comment(description)}'${listenerName(name)}'?: (event: kit.${type?.text}) => void;`,
    ),
  ];
  return `{\n${lines.map((line) => `    ${line}\n`).join('')}  }`;
}

/** @param {Element[]} elements @returns {string} */
function jsxTypes(elements) {
  const tags = elements.map(
    (element) =>
      `  '${element.tagName}': Tag<kit.${element.name}, ${propsOf(element, (event) => `on${event}`)}>;`,
  );
  return `${preamble}import type { DetailedHTMLProps, HTMLAttributes } from 'react';

type Tag<Element, Own> = Own & Omit<DetailedHTMLProps<HTMLAttributes<Element>, Element>, keyof Own>;

interface Tags {
${tags.join('\n')}
}

declare module 'react' {
  namespace JSX {
    interface IntrinsicElements extends Tags {}
  }
}
`;
}

/** @param {Element[]} elements @returns {string} */
function vueTypes(elements) {
  const tags = elements.map(
    (element) =>
      `  '${element.tagName}': Tag<kit.${element.name}, ${propsOf(element, (event) => `on${pascalCase(event)}`)}>;`,
  );
  return `${preamble}import type { HTMLAttributes, PublicProps } from 'vue';

type Tag<Element, Own> = new () => Element & {
  $props: Own & Omit<HTMLAttributes, keyof Own> & PublicProps & { slot?: string };
};

interface Tags {
${tags.join('\n')}
}

declare module 'vue' {
  interface GlobalComponents extends Tags {}
  // Vue's own typings leave this out, and any element may fill one of the kit's slots.
  interface HTMLAttributes {
    slot?: string;
  }
}
`;
}

/** @returns {void} */
export function writeFrameworkTypes() {
  const folder = path.join(root, 'dist/types');
  mkdirSync(folder, { recursive: true });
  for (const [name, generate] of Object.entries({ jsx: jsxTypes, vue: vueTypes })) {
    writeFileSync(path.join(folder, `${name}.d.ts`), generate(publicElements()));
    // So that a plain `import` of the typings also works at run time.
    writeFileSync(path.join(folder, `${name}.js`), 'export {};\n');
  }
}
