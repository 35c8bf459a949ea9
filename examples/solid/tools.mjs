// A tool either reads the model, or answers the next one. server.mjs does the storing.
import { createHash } from 'node:crypto';
import { z } from 'zod';
import { cubicMillimetres, measure, toStl, units } from './geometry.mjs';

const Name = z.string().regex(/^[A-Za-z][\w-]{0,39}$/);
const Solid = Name.meta({ 'x-type': 'solid' });
const Quantity = z.strictObject({ value: z.number().min(-1e6).max(1e6), unit: z.enum(units) });
const Length = z
  .union([Quantity, z.strictObject({ parameter: Name })])
  .meta({ 'x-type': 'length' });
const Volume = z
  .strictObject({ value: z.number(), unit: z.enum(units.map((unit) => `${unit}3`)) })
  .meta({ 'x-type': 'volume' });
const MeasuredVolume = z
  .object({ value: z.number(), unit: z.literal('mm3') })
  .meta({ 'x-type': 'volume', 'x-unit': 'mm3' });
const MeasuredLength = z
  .object({ value: z.number(), unit: z.literal('mm') })
  .meta({ 'x-type': 'length', 'x-unit': 'mm' });

const inWords = ({ value, unit }) => `${Number(value.toFixed(3))} ${unit}`;

function shapeTool(shape, description, input) {
  return {
    description,
    input: {
      name: Name.optional().describe('Of the new solid. Left out: one is made up'),
      ...input,
    },
    output: { solid: Solid, volume: MeasuredVolume },
    change(model, { name = `${shape}-${model.revision + 1}`, ...recipe }) {
      if (Object.hasOwn(model.solids, name)) throw new Error(`There is a solid "${name}" already.`);
      // Measured first, so that a solid can never be made from itself.
      for (const part of [recipe.solid, recipe.tool, recipe.solids].flat())
        if (part) measure(model, part);
      const next = { ...model, solids: { ...model.solids, [name]: { shape, ...recipe } } };
      const { volume } = measure(next, name);
      return { next, output: { solid: name, volume }, text: `"${name}" is ${inWords(volume)}.` };
    },
  };
}

export const tools = {
  box: shapeTool('box', 'Makes a box, block or plate with one corner at the origin.', {
    width: Length,
    depth: Length,
    height: Length,
  }),
  cylinder: shapeTool('cylinder', 'Makes a cylinder, rod or disc that stands on the origin.', {
    diameter: Length,
    height: Length,
  }),
  translate: shapeTool('translate', 'Makes a moved copy of a solid.', {
    solid: Solid,
    x: Length.optional(),
    y: Length.optional(),
    z: Length.optional(),
  }),
  union: shapeTool('union', 'Joins solids into a new one.', {
    solids: z.array(Solid).min(2).max(100),
  }),
  subtract: shapeTool('subtract', 'Makes a new solid by cutting `tool` out of `solid`.', {
    solid: Solid,
    tool: Solid,
  }),
  'set-parameter': {
    description: 'Sets a named length. Every solid that uses the parameter changes with it.',
    input: { name: Name, length: Quantity.meta({ 'x-type': 'length' }) },
    output: {},
    change(model, { name, length }) {
      const next = { ...model, parameters: { ...model.parameters, [name]: length } };
      const changed = Object.keys(model.solids).flatMap((solid) => {
        const [before, after] = [model, next].map((it) => inWords(measure(it, solid).volume));
        return before === after ? [] : [`"${solid}" goes from ${before} to ${after}.`];
      });
      return { next, output: {}, text: [`${name} is ${inWords(length)}.`, ...changed].join('\n') };
    },
  },
  'export-stl': {
    description: "Writes a solid as an STL file, in millimetres, into the model's folder.",
    input: { solid: Solid },
    output: { file: z.string(), sha256: z.string(), triangles: z.int() },
    change(model, { solid }) {
      const { bytes, triangles } = toStl(model, solid);
      const sha256 = createHash('sha256').update(bytes).digest('hex');
      const file = `${solid}-${model.revision + 1}-${sha256.slice(0, 8)}.stl`;
      return {
        next: { ...model, files: [...model.files, file] },
        write: { [file]: bytes },
        output: { file, sha256, triangles },
        text: `${file} has ${triangles} triangles.`,
      };
    },
  },
  undo: {
    description: 'Takes back the change that made a revision, if no later change still stands.',
    input: { revision: z.int().min(1) },
    output: {},
    change(model, { revision }, store) {
      const last = model.changes.at(-1);
      if (last !== revision)
        throw new Error(`Only the last change can be undone: ${last ?? 'there is none'}.`);
      const next = store.at(revision - 1);
      const remove = model.files.filter((file) => !next.files.includes(file));
      return { next, remove, undoes: true, output: {}, text: `Revision ${revision} is undone.` };
    },
  },
  'get-model': {
    description: "Lists the model's parameters and solids, and gives its revision.",
    input: {},
    output: {
      revision: z.int(),
      parameters: z.record(z.string(), Quantity),
      solids: z.array(Solid),
    },
    read: ({ revision, parameters, solids }) => ({
      output: { revision, parameters, solids: Object.keys(solids) },
    }),
  },
  measure: {
    description: "Measures a solid's volume and size, and counts the holes through it.",
    input: { solid: Solid },
    output: { volume: MeasuredVolume, size: z.array(MeasuredLength), holes: z.int() },
    read: (model, { solid }) => ({ output: measure(model, solid) }),
  },
  'check-volume': {
    description: 'Fails unless a solid has this volume. Put it in a plan to validate the result.',
    input: {
      solid: Solid,
      volume: Volume,
      tolerance: z.number().min(0).max(1).default(1e-6).describe('As a share of the volume'),
    },
    output: { volume: MeasuredVolume },
    read(model, { solid, volume: wanted, tolerance }) {
      const { volume } = measure(model, solid);
      const off = Math.abs(volume.value - cubicMillimetres(wanted));
      const text = `"${solid}" is ${inWords(volume)}`;
      if (off > tolerance * volume.value) throw new Error(`${text}, and not ${inWords(wanted)}.`);
      return { output: { volume }, text: `${text}, as expected.` };
    },
  },
};
