import { readJson } from './project.mjs';

/**
 * @typedef {{ name: string, type?: { text: string }, description?: string }} Named
 * @typedef {object} Element
 * @property {string} name
 * @property {string} tagName
 * @property {(Named & { kind: string, readonly?: boolean })[]} [members]
 * @property {(Named & { fieldName: string })[]} [attributes]
 * @property {Named[]} [events]
 * @property {Named[]} [slots]
 * @property {Named[]} [cssParts]
 * @property {Named[]} [cssProperties]
 * @property {Named[]} [cssStates]
 */

/** @returns {Element[]} The elements in custom-elements.json. */
export function publicElements() {
  /** @type {{ modules: { declarations: Element[] }[] }} */
  const { modules } = readJson('custom-elements.json');
  return modules.flatMap(({ declarations }) => declarations);
}
