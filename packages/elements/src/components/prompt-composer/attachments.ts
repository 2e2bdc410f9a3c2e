import { html, nothing, type ReactiveControllerHost } from 'lit';
import { describeError, limits, type Attachment } from '#core';
import { iconButton } from '../../controls/buttons.js';
import { icon, paths } from '../../controls/icons.js';
import { formatBytes } from '../../i18n/formats.js';
import type { StringKey, StringsController } from '../../i18n/strings-controller.js';
import { loadLate } from '../../load-late.js';

/** As base64, this is within what a host accepts. */
const maxBytes = 20_000_000;

export interface UploadContext {
  /** Aborts when the user cancels. */
  readonly signal: AbortSignal;
  /** Takes the share that is done, from 0 to 1, or a `ProgressEvent`. */
  readonly onProgress: (done: number | { loaded: number; total: number }) => void;
}

/** Stores a file, and gives its address. The type and the name are the file's unless it gives them. */
export type Upload = (
  file: File,
  context: UploadContext,
) => Promise<Pick<Attachment, 'url'> & Partial<Attachment>>;

type Host = ReactiveControllerHost & { readonly upload?: Upload };

/** An upload that is under way, or has failed. */
interface Attempt {
  readonly abort: AbortController;
  progress?: number;
  retry(): void;
}

interface Entry {
  readonly name: string;
  readonly size: number;
  /** Absent while the file is being read or uploaded. */
  attachment?: Attachment;
  upload?: Attempt;
  /** Why its upload failed. */
  failure?: string;
}

/** A file that has been read or uploaded, as plain data. */
export type ReadyFile = Required<Pick<Entry, 'name' | 'size' | 'attachment'>>;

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

async function embedFile(file: File, mediaType = file.type || 'text/plain'): Promise<Attachment> {
  const url = await new Promise<string>((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result));
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file.slice(0, file.size, mediaType));
  });
  return { url, mediaType, name: file.name };
}

/** The files that will go with the next prompt. Each is embedded, unless the host has an `upload`. */
export class Attachments {
  readonly #host: Host;
  readonly #strings: StringsController;
  #entries: Entry[] = [];
  /** Why some of the files last offered were not taken. */
  #refusals: string[] = [];

  constructor(host: Host, strings: StringsController) {
    this.#host = host;
    this.#strings = strings;
  }

  get isEmpty(): boolean {
    return this.#entries.length === 0;
  }

  /** Some file is being read or uploaded. */
  get isBusy(): boolean {
    return this.#entries.some(({ attachment, failure }) => !attachment && !failure);
  }

  /** An upload has failed, and is yet to be retried or removed. */
  get hasFailed(): boolean {
    return this.#entries.some(({ failure }) => failure);
  }

  get problems(): string[] {
    return [...this.#refusals, ...this.#entries.flatMap(({ failure }) => failure ?? [])];
  }

  get ready(): Attachment[] {
    return this.#entries.flatMap(({ attachment }) => attachment ?? []);
  }

  get saved(): ReadyFile[] {
    return this.#entries.flatMap(({ name, size, attachment }) =>
      attachment ? { name, size, attachment } : [],
    );
  }

  restore(files: readonly ReadyFile[]): void {
    this.#entries.unshift(...files);
    this.#host.requestUpdate();
  }

  /** A text that states the limits. */
  describe(key: StringKey, values: Record<string, string> = {}): string {
    const size = formatBytes(this.#strings, maxBytes);
    return this.#strings.text(key, { count: limits.filesPerPrompt, size, ...values });
  }

  /** `accept` is the page's list of types, and `fileTypes` is the host's. */
  add(files: Iterable<File>, accept: string, fileTypes?: readonly string[]): void {
    this.#refusals = [];
    for (const file of files) {
      const { name, size } = file;
      const refusal = this.#refusalOf(file, accept);
      if (refusal) {
        this.#refusals.push(this.describe(refusal, { name, types: accept }));
        continue;
      }
      const entry: Entry = { name, size };
      this.#entries.push(entry);
      void this.#take(file, entry, fileTypes);
    }
    this.#host.requestUpdate();
  }

  /** Forgets why files were refused, which the user has seen by the time that they send. */
  dismissRefusals(): void {
    this.#refusals = [];
  }

  /** Removes every file, and cancels any upload. */
  clear(): void {
    this.dismissRefusals();
    for (const entry of this.#entries) this.#remove(entry);
  }

  /** `afterUse` is called when the user has removed a file or retried it. */
  render(afterUse: () => void): unknown {
    if (this.isEmpty) return nothing;
    return html`<ul class="attachments" aria-label=${this.#strings.text('attachments')}>
      ${this.#entries.map((entry) => this.#renderEntry(entry, afterUse))}
    </ul>`;
  }

  #renderEntry(entry: Entry, afterUse: () => void): unknown {
    const strings = this.#strings;
    const { name, size, attachment, upload, failure } = entry;
    const remove = (): void => {
      this.#remove(entry);
      afterUse();
    };
    const retry = (): void => {
      upload?.retry();
      afterUse();
    };
    const status = upload
      ? html`<lt-upload
          .name=${name}
          .progress=${upload.progress}
          .retry=${failure ? retry : undefined}
          ${loadLate(() => import('./upload-status.define.js'))}
        ></lt-upload>`
      : html`<span>${formatBytes(strings, Math.max(size, 100))}</span>`;
    const label = strings.text(upload && !failure ? 'cancelUpload' : 'removeFile', { name });
    return html`<li part="attachment">
      ${
        attachment?.mediaType.startsWith('image/')
          ? html`<img src=${attachment.url} alt="" />`
          : icon(paths.file)
      }
      <bdi class="ellipsis">${name}</bdi>${status}${iconButton(paths.cross, label, remove)}
    </li>`;
  }

  #refusalOf(file: File, accept: string): StringKey | undefined {
    if (!isAccepted(file, accept)) return 'fileTypeRefused';
    if (this.#entries.length >= limits.filesPerPrompt) return 'tooManyFiles';
    const total = this.#entries.reduce((sum, { size }) => sum + size, file.size);
    return total > maxBytes && !this.#host.upload ? 'filesTooLarge' : undefined;
  }

  async #take(file: File, entry: Entry, fileTypes: readonly string[] | undefined): Promise<void> {
    const { upload } = this.#host;
    // What an application stores is its own affair, unless the host says what it can read.
    if (upload && !fileTypes) return this.#upload(file, entry, upload);
    const refuse = (refusal: StringKey): void => {
      this.#refusals.push(this.describe(refusal, { name: file.name }));
      this.#remove(entry);
    };
    try {
      // Offline the checks may not load, and the file then goes with the type that it has.
      const checks = await import('./read-file.js').catch(() => undefined);
      const fault = await checks?.faultIn(file, fileTypes, maxBytes);
      if (!this.#entries.includes(entry)) return;
      if (fault) refuse(fault);
      else if (upload) await this.#upload(file, entry, upload);
      else entry.attachment = await embedFile(file, await checks?.mediaTypeOf(file));
    } catch {
      refuse('fileUnreadable');
    }
    this.#host.requestUpdate();
  }

  async #upload(file: File, entry: Entry, upload: Upload): Promise<void> {
    const attempt: Attempt = {
      abort: new AbortController(),
      retry: () => void this.#upload(file, entry, this.#host.upload ?? upload),
    };
    const onProgress: UploadContext['onProgress'] = (done) => {
      const share = typeof done === 'number' ? done : done.loaded / done.total;
      if (share >= 0) attempt.progress = Math.min(share, 1);
      this.#host.requestUpdate();
    };
    entry.upload = attempt;
    entry.failure = undefined;
    this.#host.requestUpdate();
    try {
      const stored = await upload(file, { signal: attempt.abort.signal, onProgress });
      entry.attachment = await (await import('./read-file.js')).uploadedFile(file, stored);
      entry.upload = undefined;
    } catch (error) {
      const reason = describeError(error).message;
      entry.failure = this.describe('uploadFailed', { name: file.name, reason });
    }
    this.#host.requestUpdate();
  }

  #remove(entry: Entry): void {
    entry.upload?.abort.abort();
    this.#entries = this.#entries.filter((other) => other !== entry);
    this.#host.requestUpdate();
  }
}
