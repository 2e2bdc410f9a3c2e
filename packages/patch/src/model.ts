/** `unmarked` lines have no `+`, `-` or space in front: prose, or context that lost its space. */
export type LineKind = 'context' | 'added' | 'removed' | 'unmarked';

export interface PatchLine {
  readonly kind: LineKind;
  /** The line without its marker and its ending. */
  text: string;
  /** What the patch says ends this line. It is empty after `\ No newline at end of file`. */
  ending: '\n' | '\r\n' | '';
}

export interface HunkRange {
  readonly oldStart: number;
  readonly oldCount: number;
  readonly newStart: number;
  readonly newCount: number;
}

export interface Hunk {
  /** The `@@` line as written, or empty when the lines came without one. */
  readonly header: string;
  readonly range: HunkRange | undefined;
  readonly lines: PatchLine[];
  /** Set in a `*** Begin Patch` envelope: the lines of the file, if any, that the hunk lies below. */
  readonly anchors?: readonly string[];
  /** The envelope says that the hunk reaches the end of the file. */
  endsFile?: boolean;
}

export type FileAction = 'edit' | 'create' | 'delete' | 'rename' | 'copy';

export interface FilePatch {
  action: FileAction;
  /** The file that is written or deleted. It is empty when the patch names none. */
  path: string;
  /** The source of a rename or a copy. */
  from?: string;
  /** The git mode that the patch gives the file, such as `100755`. */
  mode?: string;
  /** Set when the change is not one of text. */
  unsupported?: 'binary' | 'link' | 'merge';
  readonly hunks: Hunk[];
  added: number;
  removed: number;
}

/** The whole content of one file before and after a change. `null` means no such file. */
export interface FileChange {
  readonly path: string;
  readonly before: string | null;
  readonly after: string | null;
}

export type ReadFile = (path: string) => Promise<string | null>;
