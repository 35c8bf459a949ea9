// Turns a model's named solids into meshes. Lengths are in millimetres from here on.
import loadManifold from 'manifold-3d';

const wasm = await loadManifold();
wasm.setup();
const { Manifold } = wasm;

const millimetres = { mm: 1, cm: 10, in: 25.4 };
export const units = Object.keys(millimetres);

// A circle becomes a polygon of the same area, so that volumes are those of true cylinders.
const sides = 256;
const sameArea = Math.sqrt((2 * Math.PI) / (sides * Math.sin((2 * Math.PI) / sides)));

export function cubicMillimetres({ value, unit }) {
  return value * millimetres[unit.replace('3', '')] ** 3;
}

function lookUp(things, name, kind) {
  if (Object.hasOwn(things, name)) return things[name];
  throw new Error(
    `There is no ${kind} "${name}". There are: ${Object.keys(things).join(', ') || 'none'}.`,
  );
}

/** Gives `use` the named solid, and frees the WebAssembly memory after. */
function withSolid(model, wanted, use) {
  const built = new Map();
  const length = (given = { value: 0, unit: 'mm' }) => {
    const { value, unit } = given.parameter
      ? lookUp(model.parameters, given.parameter, 'parameter')
      : given;
    return value * millimetres[unit];
  };
  const size = (given) => {
    if (length(given) > 0) return length(given);
    throw new Error(`A size must be more than zero, and ${JSON.stringify(given)} is not.`);
  };
  const shapes = {
    box: ({ width, depth, height }) => Manifold.cube([width, depth, height].map(size)),
    cylinder: ({ diameter, height }) =>
      Manifold.cylinder(size(height), (size(diameter) / 2) * sameArea, -1, sides),
    translate: ({ solid, x, y, z }) => build(solid).translate([length(x), length(y), length(z)]),
    union: ({ solids }) => Manifold.union(solids.map((name) => build(name))),
    subtract: ({ solid, tool }) => build(solid).subtract(build(tool)),
  };
  function build(name) {
    const recipe = lookUp(model.solids, name, 'solid');
    if (!built.has(name)) built.set(name, shapes[recipe.shape](recipe));
    return built.get(name);
  }
  try {
    return use(build(wanted));
  } finally {
    for (const solid of built.values()) solid.delete();
  }
}

export function measure(model, name) {
  return withSolid(model, name, (solid) => {
    if (solid.isEmpty()) throw new Error(`Nothing would be left of "${name}".`);
    const { min, max } = solid.boundingBox();
    return {
      volume: { value: solid.volume(), unit: 'mm3' },
      size: max.map((end, axis) => ({ value: end - min[axis], unit: 'mm' })),
      holes: Math.max(0, solid.genus()),
    };
  });
}

/** Binary STL. Normals are left at zero, which tells a reader to take them from the winding. */
export function toStl(model, name) {
  const mesh = withSolid(model, name, (solid) => solid.getMesh());
  const bytes = Buffer.alloc(84 + 50 * mesh.numTri);
  bytes.writeUInt32LE(mesh.numTri, 80);
  mesh.triVerts.forEach((vertex, index) => {
    const corner = 84 + 50 * Math.floor(index / 3) + 12 * (1 + (index % 3));
    for (const axis of [0, 1, 2]) {
      bytes.writeFloatLE(mesh.vertProperties[vertex * mesh.numProp + axis], corner + 4 * axis);
    }
  });
  return { bytes, triangles: mesh.numTri };
}
