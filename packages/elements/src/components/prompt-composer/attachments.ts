import { html, nothing, type ReactiveControllerHost } from 'lit';
import { limits, textOfFile, type Attachment } from '#core';
import { iconButton } from '../../controls/buttons.js';
import { icon, paths } from '../../controls/icons.js';
import { formatBytes } from '../../i18n/formats.js';
import type { StringKey, StringsController } from '../../i18n/strings-controller.js';

/** As base64, this is within what a host accepts. */
const maxBytes = 20_000_000;

interface Entry {
  readonly name: string;
  readonly size: number;
  /** Absent while the file is being read. */
  attachment?: Attachment;
}

/** Whether a file is of a type listed as for the `accept` attribute of a file input. */
function isAccepted({ name, type }: File, accept: string): boolean {
  const patterns = accept.toLowerCase().match(/[^,\s]+/g);
  const matches = (pattern: string): boolean => {
    if (pattern.startsWith('.')) return name.toLowerCase().endsWith(pattern);
    if (pattern === '*/*') return true;
    return pattern.endsWith('/*') ? type.startsWith(pattern.slice(0, -1)) : type === pattern;
  };
  return patterns?.some(matches) ?? true;
}

/** Systems give source files no type or a wrong one: `.ts` is called a video. */
async function mediaTypeOf(file: File): Promise<string> {
  if (/^(image|text|audio)\/|^application\/(pdf|json)$/.test(file.type)) return file.type;
  const start = new Uint8Array(await file.slice(0, 4096).arrayBuffer());
  if (textOfFile(start, { isPartial: true }) !== undefined) return 'text/plain';
  return file.type || 'application/octet-stream';
}

async function readFile(file: File): Promise<Attachment> {
  const mediaType = await mediaTypeOf(file);
  const url = await new Promise<string>((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result));
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file.slice(0, file.size, mediaType));
  });
  return { url, mediaType, name: file.name };
}

/** The files that will go with the next prompt. */
export class Attachments {
  /** Why some of the files last offered were not taken. */
  problems: string[] = [];

  readonly #host: ReactiveControllerHost;
  readonly #strings: StringsController;
  #entries: Entry[] = [];
  #reading: Promise<unknown> | undefined;

  constructor(host: ReactiveControllerHost, strings: StringsController) {
    this.#host = host;
    this.#strings = strings;
  }

  get isEmpty(): boolean {
    return this.#entries.length === 0;
  }

  /** Settles when every file has been read. Undefined if they all have been. */
  get reading(): Promise<unknown> | undefined {
    return this.#entries.some(({ attachment }) => !attachment) ? this.#reading : undefined;
  }

  /** A text that states the limits. */
  describe(key: StringKey, values: Record<string, string> = {}): string {
    const size = formatBytes(this.#strings, maxBytes);
    return this.#strings.text(key, { count: limits.filesPerPrompt, size, ...values });
  }

  add(files: Iterable<File>, accept: string): void {
    this.problems = [];
    for (const file of files) {
      const { name, size } = file;
      const refusal = this.#refusalOf(file, accept);
      if (refusal) {
        this.problems.push(this.describe(refusal, { name, types: accept }));
        continue;
      }
      const entry: Entry = { name, size };
      this.#entries.push(entry);
      this.#reading = Promise.all([this.#reading, this.#read(file, entry)]);
    }
    this.#host.requestUpdate();
  }

  take(): Attachment[] {
    this.problems = [];
    return this.#entries.splice(0).flatMap(({ attachment }) => attachment ?? []);
  }

  render(afterRemoval: () => void): unknown {
    if (this.isEmpty) return nothing;
    const strings = this.#strings;
    const items = this.#entries.map((entry) => {
      const { name, size, attachment } = entry;
      const remove = (): void => {
        this.#remove(entry);
        afterRemoval();
      };
      return html`<li part="attachment">
        ${
          attachment?.mediaType.startsWith('image/')
            ? html`<img src=${attachment.url} alt="" />`
            : icon(paths.file)
        }
        <bdi class="ellipsis">${name}</bdi><span>${formatBytes(strings, Math.max(size, 100))}</span>
        ${iconButton(paths.cross, strings.text('removeFile', { name }), remove)}
      </li>`;
    });
    return html`<ul class="attachments" aria-label=${strings.text('attachments')}>
      ${items}
    </ul>`;
  }

  #refusalOf(file: File, accept: string): StringKey | undefined {
    if (!isAccepted(file, accept)) return 'fileTypeRefused';
    if (this.#entries.length >= limits.filesPerPrompt) return 'tooManyFiles';
    const total = this.#entries.reduce((sum, { size }) => sum + size, file.size);
    return total > maxBytes ? 'filesTooLarge' : undefined;
  }

  async #read(file: File, entry: Entry): Promise<void> {
    try {
      entry.attachment = await readFile(file);
    } catch {
      this.problems.push(this.describe('fileUnreadable', { name: file.name }));
      this.#remove(entry);
    }
    this.#host.requestUpdate();
  }

  #remove(entry: Entry): void {
    this.#entries = this.#entries.filter((other) => other !== entry);
    this.#host.requestUpdate();
  }
}
