/** Takes one structured line. Fields never hold a token, a key or what users and models wrote. */
export type Logger = (
  level: 'info' | 'warn' | 'error',
  event: string,
  fields?: Readonly<Record<string, unknown>>,
) => void;

/** One JSON object a line, on standard error. */
export const logToStderr: Logger = (level, event, fields) => {
  const line = { time: new Date().toISOString(), level, event, ...fields };
  process.stderr.write(`${JSON.stringify(line)}\n`);
};
