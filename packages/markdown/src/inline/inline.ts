export interface Styled {
  type: 'em' | 'strong' | 'del' | 'code' | 'kbd' | 'sub' | 'sup' | 'br';
  children: Inline[];
}

export interface Link {
  type: 'link';
  /** A safe address, or nothing while it is still being written. */
  href?: string;
  title?: string;
  children: Inline[];
}

export interface Picture {
  type: 'image';
  src: string;
  alt: string;
  title?: string;
}

export interface Formula {
  type: 'formula';
  tex: string;
  /** With its delimiters, as a copy of it should read. */
  written: string;
  display: boolean;
  /** Whether its closing delimiter has yet to come. */
  open: boolean;
}

export interface FootnoteMark {
  type: 'note';
  label: string;
}

/** A string is plain text. It is never empty, and never next to another. */
export type Inline = string | Styled | Link | Picture | Formula | FootnoteMark;
