// `liveturn/history`: chats that run in the page and outlive it.
export type { Archive, ArchiveEntry, SavedSession } from './archive.js';
export { browserArchive } from './browser-archive.js';
export { createDirectory, type ArchiveDirectory, type DirectoryOptions } from './directory.js';
export { httpArchive, type HttpArchiveOptions } from './http-archive.js';
