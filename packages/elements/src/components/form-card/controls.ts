// Draws each kind of field with the browser's own controls, and reads its value back from them.
// The controls hold what the user has entered, so drawing them again changes nothing.
import { html, nothing } from 'lit';
import { ifDefined } from 'lit/directives/if-defined.js';
import type { StringsController } from '../../i18n/strings-controller.js';
import { verbOf } from '../tool-row/describe.js';
import type { Field, Option, Schema } from './fields.js';

export type Control = HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement;

/** What a field holds, which is undefined if it is empty, or why that will not do. */
export type Reading = { readonly value?: unknown; readonly problem?: string };

const inputTypes = new Map([
  ['email', 'email'],
  ['uri', 'url'],
  ['date', 'date'],
  ['date-time', 'datetime-local'],
  ['time', 'time'],
]);
const mostRadios = 5;
const longestLine = 200;

const isDefault = ({ schema, kind }: Field, { value }: Option): boolean =>
  (kind === 'many' ? [schema.default].flat() : [schema.default]).some(
    (chosen) => JSON.stringify(chosen) === JSON.stringify(value),
  );

function initialText({ kind, schema }: Field): string {
  if (schema.default == null) return '';
  if (kind === 'json') return JSON.stringify(schema.default, null, 2);
  const text = String(schema.default);
  const date = new Date(text);
  if (schema.format !== 'date-time' || Number.isNaN(date.getTime())) return text;
  // The control shows the user's own time, with no zone.
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}

function rangeOf(schema: Schema): { min?: number; max?: number } {
  const { minimum, maximum, exclusiveMinimum: above, exclusiveMaximum: below } = schema;
  if (schema.type !== 'integer') return { min: minimum ?? above, max: maximum ?? below };
  return {
    min: typeof above === 'number' ? Math.floor(above) + 1 : minimum && Math.ceil(minimum),
    max: typeof below === 'number' ? Math.ceil(below) - 1 : maximum,
  };
}

function renderControl(field: Field, id: string, isInvalid: boolean): unknown {
  const { kind, schema, isRequired } = field;
  const notes = `${id}-hint ${id}-problem`;
  const text = initialText(field);
  if (kind === 'one') {
    return html`<select
      id=${id}
      name=${id}
      part="control"
      ?required=${isRequired}
      aria-invalid=${isInvalid}
      aria-describedby=${notes}
    >
      <option value=""></option>
      ${field.options.map(
        (option, index) =>
          html`<option value=${index} ?selected=${isDefault(field, option)}>
            ${option.label}
          </option>`,
      )}
    </select>`;
  }
  const type = kind === 'text' ? (inputTypes.get(schema.format ?? '') ?? 'text') : kind;
  const isLong = type === 'text' && (Number(schema.maxLength) > longestLine || text.includes('\n'));
  if (kind === 'json' || isLong) {
    return html`<textarea
      id=${id}
      name=${id}
      part="control"
      class=${kind}
      rows="3"
      dir=${isLong ? 'auto' : 'ltr'}
      spellcheck=${isLong}
      ?required=${isRequired}
      aria-invalid=${isInvalid}
      aria-describedby=${notes}
      .defaultValue=${text}
    ></textarea>`;
  }
  const { min, max } = rangeOf(schema);
  return html`<input
    id=${id}
    name=${id}
    part="control"
    type=${type === 'boolean' ? 'checkbox' : type}
    dir=${type === 'text' ? 'auto' : nothing}
    value=${text}
    min=${ifDefined(min)}
    max=${ifDefined(max)}
    step=${kind === 'number' && schema.type !== 'integer' ? 'any' : nothing}
    ?checked=${schema.default === true}
    ?required=${isRequired}
    aria-invalid=${isInvalid}
    aria-describedby=${notes}
  />`;
}

/** A field with its label, its description and its problem. Its controls are all named `id`. */
export function renderField(
  field: Field,
  id: string,
  problem: string | undefined,
  strings: StringsController,
): unknown {
  const { name, kind, schema, options, isRequired } = field;
  const title = schema.title ?? (name ? verbOf(name) : strings.text('formAnswer'));
  const label = html`<bdi>${title}</bdi>${kind === 'json' ? ' (JSON)' : nothing}${
      isRequired ? html`<span class="required" aria-hidden="true"></span>` : nothing
    }`;
  const hint = html`<p class="hint" id="${id}-hint" dir="auto">${schema.description}</p>`;
  const refusal = html`<p class="refusal" id="${id}-problem">${problem}</p>`;
  // A radio button cannot be cleared, so a choice that may be left out is a list.
  if (kind === 'many' || (kind === 'one' && isRequired && options.length <= mostRadios)) {
    const choices = options.map(
      (option, index) =>
        html`<label class="choice">
          <input
            type=${kind === 'many' ? 'checkbox' : 'radio'}
            name=${id}
            value=${index}
            ?checked=${isDefault(field, option)}
            ?required=${kind === 'one'}
          />
          <bdi>${option.label}</bdi>
        </label>`,
    );
    return html`<fieldset class="entry" part="field" aria-describedby="${id}-hint ${id}-problem">
      <legend>${label}</legend>
      ${hint}
      <div class="choices">${choices}</div>
      ${refusal}
    </fieldset>`;
  }
  const control = renderControl(field, id, !!problem);
  return html`<div class="entry" part="field">
    ${
      kind === 'boolean'
        ? html`<label class="choice">${control}<span>${label}</span></label
            >${hint}`
        : html`<label for=${id}>${label}</label>${hint}${control}`
    }
    ${refusal}
  </div>`;
}

function matches(pattern: string, text: string): boolean {
  try {
    return new RegExp(pattern, 'u').test(text);
  } catch {
    // As the host does, pass over a pattern in another language's dialect.
    return true;
  }
}

/** Lengths are checked here, since a control's own `maxlength` would cut a pasted text short. */
function readText(schema: Schema, text: string, strings: StringsController): Reading {
  const { minLength = 0, maxLength = Infinity, pattern, format } = schema;
  const { length } = [...text];
  if (format === 'date-time') {
    const value = new Date(text).toJSON();
    return value ? { value } : { problem: strings.text('formMismatch') };
  }
  if (format === 'time') return { value: text.length === 5 ? `${text}:00` : text };
  if (length < minLength) return { problem: strings.text('formTooShort', { count: minLength }) };
  if (length > maxLength) return { problem: strings.text('formTooLong', { count: maxLength }) };
  if (pattern && !matches(pattern, text)) return { problem: strings.text('formMismatch') };
  return { value: text };
}

function readMany(field: Field, value: readonly unknown[], strings: StringsController): Reading {
  const { minItems = 0, maxItems = Infinity } = field.schema;
  if (value.length === 0 && minItems > 0 && !field.isRequired) return {};
  if (value.length < minItems) return { problem: strings.text('formTooFew', { count: minItems }) };
  if (value.length > maxItems) return { problem: strings.text('formTooMany', { count: maxItems }) };
  return { value };
}

export function readField(
  field: Field,
  controls: readonly Control[],
  strings: StringsController,
): Reading {
  const { kind, schema, options, isRequired } = field;
  const [first] = controls as [Control];
  const chosen = controls.filter((control) => !('checked' in control) || control.checked);
  const picked = chosen.flatMap(({ value }) => (value && options[Number(value)]) || []);
  if (kind === 'many')
    return readMany(
      field,
      picked.map(({ value }) => value),
      strings,
    );
  const isBlank = !first.validity.badInput && first.value.trim() === '';
  if (first.validity.valueMissing || (isRequired && kind !== 'boolean' && isBlank)) {
    return { problem: strings.text('formRequired') };
  }
  if (!first.validity.valid) return { problem: first.validationMessage };
  if (kind === 'boolean') return { value: chosen.length > 0 };
  if (kind === 'one') return { value: picked[0]?.value };
  if (isBlank) return {};
  if (kind === 'number') return { value: Number(first.value) };
  if (kind === 'text') return readText(schema, first.value, strings);
  try {
    return { value: JSON.parse(first.value) };
  } catch (error) {
    return { problem: (error as SyntaxError).message };
  }
}
