import { resolve } from 'node:path';
import { expect, it } from 'vitest';
import { Settings } from './settings.js';

it('takes the home from the option, else the environment, else the data folder', () => {
  expect(new Settings('a', { ATTUNE_HOME: 'b' }).home).toBe(resolve('a'));
  expect(new Settings(undefined, { ATTUNE_HOME: 'b' }).home).toBe(resolve('b'));
  expect(new Settings(undefined, { ATTUNE_HOME: '' }).home).toMatch(/attune/);
});

it('holds the price in whole micro-units', () => {
  expect(new Settings('a', { ATTUNE_CORE_HOUR_PRICE: '0.07' }).microsPerCoreHour).toBe(70_000);
});

it.each([
  ['ATTUNE_CORES', '0'],
  ['ATTUNE_CORE_HOUR_PRICE', '0,04'],
  ['ATTUNE_LOG', 'loud'],
])('refuses %s=%s by name', (name, value) => {
  expect(() => new Settings('a', { [name]: value })).toThrow(`${name} is "${value}"; expected`);
});
