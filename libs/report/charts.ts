import * as Plot from '@observablehq/plot';
import {
  DISTANCE_SETS,
  type Bill,
  type DirectionReport,
  type DistanceReport,
  type Forecast,
} from '../contracts/reports.js';
import { dollars, MICROS_PER_DOLLAR } from '../foundation/money.js';
import { monthlyMicros } from './bill.js';
import { densityOf } from './density.js';
import { count } from './figures.js';
import { totalMicros } from './forecast.js';

/** What `Plot.plot` needs, in a browser or on a server. Colours are CSS variables that the host page defines. */
export interface Chart {
  title: string;
  /** Users' names go here and never into `options`. */
  legend: { label: string; colour: string }[];
  options: Plot.PlotOptions;
}

const SERIES = [1, 2, 3, 4, 5].map((number) => `var(--series-${number})`);
const MUTED = 'var(--muted)';
const BACKGROUND = 'var(--background)';
const [FITTED, FORETOLD] = SERIES as [string, string];

const FRAME = { width: 480, height: 300, marginLeft: 52, marginRight: 24, marginTop: 30, marginBottom: 42 };
const DASHED = { strokeDasharray: '4 4' };
/** More numbers than this would run into each other. */
const LABELLED_VERSIONS = 12;

const compact = new Intl.NumberFormat('en-US', { notation: 'compact', maximumSignificantDigits: 3 });
const shortNumber = (value: number) => compact.format(value);
const shortDollars = (value: number) => `$${compact.format(value)}`;

export function qualityByCost(direction: DirectionReport, forecast: Forecast): Chart {
  return qualityChart(direction, forecast, {
    title: 'Quality against cumulative cost',
    position: ({ micros }) => micros / MICROS_PER_DOLLAR,
    scale: { label: 'Words and compute', zero: true, tickFormat: shortDollars, ticks: 6 },
  });
}

export function qualityByWords(direction: DirectionReport, forecast: Forecast): Chart {
  const [first, last] = [forecast.curve[0]!.words, forecast.curve.at(-1)!.words];
  const roundNumbers = [1, 10, 100, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8].flatMap((power) =>
    (last / first > 10 ? [1, 2, 5] : [1, 1.5, 2, 3, 5, 7]).map((factor) => factor * power),
  );
  const ticks = roundNumbers.filter((words) => first <= words && words <= last);
  return qualityChart(direction, forecast, {
    title: 'Quality against words',
    position: ({ words }) => words,
    scale: { label: 'Source words trained on (log scale)', type: 'log', ticks, tickFormat: shortNumber },
  });
}

interface Axis {
  title: string;
  position: (place: { words: number; micros: number }) => number;
  scale: Plot.ScaleOptions;
}

function qualityChart({ versions }: DirectionReport, forecast: Forecast, axis: Axis): Chart {
  const { curve, lastWords, reached } = forecast;
  const x = axis.position;
  const points = versions.flatMap(({ version, words, scores, cumulative }) =>
    scores && words > 0 ? [{ version, words, chrf: scores.chrf, micros: totalMicros(cumulative) }] : [],
  );
  const describe = ({ version, chrf, words, micros }: (typeof points)[number]) =>
    `Version ${version}: ${chrf.toFixed(1)} chrF, ${count(words)} words, ${dollars(micros)}`;
  const band = (samples: typeof curve, colour: string, line = {}) => [
    Plot.areaY(samples, { x, y1: 'low', y2: 'high', fill: colour, fillOpacity: 0.18 }),
    Plot.line(samples, { x, y: 'mean', stroke: colour, ...line }),
  ];
  const seen = curve.filter(({ words }) => words <= lastWords);
  const ahead = curve.filter(({ words }) => words >= lastWords);
  const labelled = points.length <= LABELLED_VERSIONS ? points : [];
  return {
    title: axis.title,
    legend: [
      { label: 'Versions, and the fit with its 80% band', colour: FITTED },
      { label: `Forecast; the ring is ${count(forecast.words)} more words`, colour: FORETOLD },
      { label: 'Base model', colour: MUTED },
    ],
    options: {
      ...FRAME,
      x: { ...axis.scale, inset: 10, labelArrow: false },
      y: { label: 'chrF', grid: true, inset: 16, ticks: 6, labelArrow: false },
      marks: [
        Plot.ruleY([versions[0]!.scores!.chrf], { stroke: MUTED, ...DASHED }),
        band(seen, FITTED),
        band(ahead, FORETOLD, DASHED),
        Plot.dot([reached], { x, y: 'mean', r: 4, stroke: FORETOLD, fill: BACKGROUND }),
        Plot.dot(points, { x, y: 'chrf', r: 4, fill: FITTED, title: describe }),
        Plot.text(labelled, {
          x,
          y: 'chrf',
          text: 'version',
          dy: -12,
          fill: 'currentColor',
          stroke: BACKGROUND,
        }),
      ],
    },
  };
}

export function billByVolume({ characters, attune, hosted }: Bill): Chart {
  const crossings = hosted.flatMap(({ breakEvenCharacters }) => breakEvenCharacters ?? []);
  const most = 2 * Math.max(characters, ...crossings) || 1e6;
  const engines = [{ name: 'Attune', ...attune }, ...hosted].map((engine, index) => ({
    ...engine,
    colour: index === 0 ? FITTED : SERIES[1 + ((index - 1) % (SERIES.length - 1))]!,
  }));
  const at = (engine: typeof attune, volume: number) => [
    volume,
    monthlyMicros(engine, volume) / MICROS_PER_DOLLAR,
  ];
  return {
    title: 'The monthly bill against volume',
    legend: [
      ...engines.map(({ name, colour }) => ({ label: name, colour })),
      { label: 'Your volume; a ring is a break-even', colour: MUTED },
    ],
    options: {
      ...FRAME,
      x: { label: 'Characters a month', tickFormat: shortNumber, ticks: 6, labelArrow: false },
      y: {
        label: 'Bill',
        grid: true,
        zero: true,
        nice: true,
        tickFormat: shortDollars,
        ticks: 6,
        labelArrow: false,
      },
      marks: [
        Plot.ruleX([characters], { stroke: MUTED, ...DASHED }),
        engines.map((engine) => Plot.line([at(engine, 0), at(engine, most)], { stroke: engine.colour })),
        Plot.dot(
          crossings.map((volume) => at(attune, volume)),
          { r: 4, fill: BACKGROUND, stroke: 'currentColor' },
        ),
      ],
    },
  };
}

const DISTANCE_SERIES = {
  general: { label: 'General text', colour: MUTED },
  pool: { label: 'Pool', colour: FITTED },
  ordered: { label: 'Ordered rows', colour: FORETOLD },
};

export function distanceDensities({ cosines }: Extract<DistanceReport, { cosines: unknown }>): Chart {
  const sets = DISTANCE_SETS.map((set) => ({ ...DISTANCE_SERIES[set], values: cosines[set] ?? [] })).filter(
    ({ values }) => values.length > 0,
  );
  return {
    title: 'Distance from general text',
    legend: sets.map(({ label, colour, values }) => ({
      label: `${label} (${count(values.length)})`,
      colour,
    })),
    options: {
      ...FRAME,
      x: { label: 'Cosine to the mean of general text', ticks: 6, labelArrow: false },
      y: { label: 'Density', grid: true, nice: true, ticks: 5, labelArrow: false },
      marks: sets.map(({ values, colour }) => {
        const density = densityOf(values).filter(({ value }) => Math.abs(value) <= 1);
        return [
          Plot.areaY(density, { x: 'value', y: 'density', fill: colour, fillOpacity: 0.12 }),
          Plot.line(density, { x: 'value', y: 'density', stroke: colour }),
        ];
      }),
    },
  };
}
