/**
 * Fields that only one protocol understands (signatures, item ids, metadata), under that protocol's
 * name. They are kept so that history can be sent back as the protocol's own client would send it.
 */
export type Native = Readonly<Record<string, Readonly<Record<string, unknown>>>>;

interface PartBase {
  /** Unique within its message, and stable for the part's whole life. */
  readonly id: string;
  readonly native?: Native;
}

interface Timed {
  /** Milliseconds since 1970, present when the host stamped its events. */
  readonly startedAt?: number;
  readonly endedAt?: number;
}

export type TextKind = 'text' | 'thinking';

/** Markdown: an answer, a prompt or the model's reasoning. It may be empty, as when redacted. */
export interface TextPart extends PartBase, Timed {
  readonly type: TextKind;
  readonly text: string;
  readonly streaming?: boolean;
  /** The `partId` that its events used. Protocols reuse these, so it is not unique. */
  readonly ref?: string;
}

export type ToolState =
  | 'input-streaming'
  | 'awaiting-approval'
  | 'running'
  | 'done'
  | 'failed'
  | 'denied'
  | 'interrupted';

/** A newer host may send another, which views take for `other`. */
export type ToolKind =
  'read' | 'search' | 'edit' | 'execute' | 'fetch' | 'think' | 'agent' | 'other';

/** A change to one file: a unified diff, or two whole texts, of which null means no such file. */
export type ToolDiff =
  | { readonly patch: string }
  | { readonly path: string; readonly before: string | null; readonly after: string | null };

/** What describes a call, as opposed to its progress. */
export interface ToolDetails {
  readonly name: string;
  /** A line for people, when the source has a better one than the name and input. */
  readonly title?: string;
  readonly kind?: ToolKind;
  /** The model's provider runs this call, so the caller must not. */
  readonly providerExecuted?: boolean;
  /** The call as the model wrote it, when it wrote it as text. Verbose views show it. */
  readonly raw?: string;
  readonly diffs?: readonly ToolDiff[];
}

export interface ToolPart extends PartBase, Timed, ToolDetails {
  readonly type: 'tool';
  readonly callId: string;
  readonly state: ToolState;
  /** The input as it streamed, which may be unfinished JSON. */
  readonly inputText?: string;
  /** Absent until the input is complete; null if it never became valid JSON. */
  readonly input?: unknown;
  /** What the tool has printed so far. Only the end of a very long output is kept. */
  readonly liveOutput?: string;
  readonly output?: unknown;
  /** References to those of the two that a hub keeps apart. The fields then hold only an excerpt. */
  readonly stored?: { readonly output?: string; readonly liveOutput?: string };
  readonly error?: string;
  /** The host crashed while the tool ran, so it may or may not have taken effect. */
  readonly outcomeUnknown?: boolean;
  readonly approval?: {
    readonly askId: string;
    readonly approved?: boolean;
    readonly optionId?: string;
    readonly reason?: string;
  };
  /** The output of the sub-agent that this call runs. */
  readonly parts?: readonly Part[];
}

/** Marks where one model call begins. It is not drawn. */
export interface StepPart extends PartBase {
  readonly type: 'step';
}

export interface Source {
  readonly url?: string;
  readonly title?: string;
  /** The passage that was cited. */
  readonly excerpt?: string;
}
/** Where a claim ends: in which text part, and after how many of its UTF-16 code units. */
export interface SourceMark {
  readonly partId: string;
  readonly offset: number;
}
export interface SourcePart extends PartBase, Source {
  readonly type: 'source';
  /** The claims that cite it. */
  readonly marks?: readonly SourceMark[];
}

/**
 * A file or an image. Content that has no address of its own travels as a `data:` URL, or from a
 * hub as a `stored:` reference, to a client that has asked for those.
 */
export interface Attachment {
  readonly url: string;
  readonly mediaType: string;
  readonly name?: string;
}
export interface FilePart extends PartBase, Attachment {
  readonly type: 'file';
}

export interface Plan {
  readonly planId?: string;
  readonly entries: readonly {
    readonly text: string;
    readonly status: 'pending' | 'in-progress' | 'done';
  }[];
  /** Markdown, for a plan that is not a list. */
  readonly text?: string;
}
export interface PlanPart extends PartBase, Plan {
  readonly type: 'plan';
}

export interface Notice {
  readonly text: string;
  readonly level?: 'info' | 'warning' | 'error';
  /** What it is about, such as `compaction`, `iteration-limit`, `retry`, `loop` or `advisor`. */
  readonly topic?: string;
  readonly detail?: string;
}
export interface StepCount {
  /** The tool calls of the reply or the sub-agent itself. */
  readonly steps: number;
  /** All calls, those of its sub-agents included, and how many of them failed. */
  readonly calls: number;
  readonly failed: number;
}
/** The steps of a long reply that a host has not sent. `history.load` asks for a page of them. */
export interface OmittedSteps extends StepCount {
  readonly messageId: string;
  /** Part ids: the calls of any sub-agents that the steps lie in, and then the part after them. */
  readonly path: readonly string[];
}
export interface NoticePart extends PartBase, Notice {
  readonly type: 'notice';
  /** On the first part of a reply or a sub-agent, of which only the latest steps are here. */
  readonly omitted?: OmittedSteps;
}

/** An application's own data. */
export interface CustomData {
  readonly name: string;
  /** A later event with the same name and key replaces this one. */
  readonly key?: string;
  readonly data?: unknown;
}
export interface CustomPart extends PartBase, CustomData {
  readonly type: 'custom';
}

export type Part =
  TextPart | ToolPart | StepPart | SourcePart | FilePart | PlanPart | NoticePart | CustomPart;
