import type { Usage } from '#core';
import type { StringsController } from './strings-controller.js';

/** Such as `40ms`, `1.2s`, `14s` or `2m 5s`. */
export function formatDuration(strings: StringsController, milliseconds: number): string {
  const amount = (value: number, unit: string, maximumFractionDigits = 0): string =>
    strings.number(value, { style: 'unit', unit, unitDisplay: 'narrow', maximumFractionDigits });
  const seconds = Math.round(milliseconds / 1000);
  if (milliseconds > 0 && milliseconds < 100) return amount(milliseconds, 'millisecond');
  if (seconds < 60) return amount(Math.max(0, milliseconds) / 1000, 'second', seconds < 10 ? 1 : 0);
  const minutes = Math.floor(seconds / 60);
  if (minutes < 60) return `${amount(minutes, 'minute')} ${amount(seconds % 60, 'second')}`;
  return `${amount(Math.floor(minutes / 60), 'hour')} ${amount(minutes % 60, 'minute')}`;
}

export function formatCost(strings: StringsController, cost: NonNullable<Usage['cost']>): string {
  const { amount, currency } = cost;
  // Most turns cost less than a cent, which two decimals would show as nothing.
  const digits = amount > 0 && amount < 0.1 ? { maximumSignificantDigits: 2 } : {};
  // `Intl` throws on anything but a three-letter code, and a host may count in credits.
  return /^[a-z]{3}$/i.test(currency)
    ? strings.number(amount, { style: 'currency', currency, ...digits })
    : `${strings.number(amount, digits)} ${currency}`;
}

export function formatBytes(strings: StringsController, bytes: number): string {
  const [value, unit] = bytes < 1e6 ? [bytes / 1e3, 'kilobyte'] : [bytes / 1e6, 'megabyte'];
  return strings.number(value, { style: 'unit', unit, maximumFractionDigits: 1 });
}
