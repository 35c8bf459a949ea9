kind: pack
name: solid
description: Parametric solid modelling on manifold-3d
mcp: { command: [node, ./server.mjs, ./data] }
readOnly: [get-model, measure, check-volume]
revision: get-model
rehearsal: true
tools:
  box: &change
    destructive: false
    external: false
    retry: keyed
    undo: { tool: undo, input: { revision: { $from: output.revision } } }
  cylinder: *change
  translate: *change
  union: *change
  subtract: *change
  set-parameter:
    <<: *change
    inputs: [{ name: bore, length: { value: 0.5, unit: in } }]
  export-stl: *change
  undo: { external: false, retry: keyed }
  get-model: { external: false }
  measure: { external: false }
  check-volume: { external: false }
examples:
  box: [Make a plate, Start from a block of material]
  set-parameter: [Make the hole wider, Change a dimension]
  export-stl: [Get a file for the 3D printer]
macros:
  drill:
    description: Cuts a round hole straight up from the point x, y under a solid.
    input:
      type: object
      required: [name, solid, diameter, depth, x, y]
      properties:
        name: { type: string }
        solid: { type: string, x-type: solid }
        diameter: &length
          type: object
          x-type: length
          description: "{ value, unit: mm, cm or in }, or { parameter }"
        depth: *length
        x: *length
        y: *length
    steps:
      - id: bit
        capability: cylinder
        input: { diameter: { $from: input.diameter }, height: { $from: input.depth } }
      - id: placed
        capability: translate
        input: { solid: { $from: bit.solid }, x: { $from: input.x }, y: { $from: input.y } }
      - capability: subtract
        input:
          {
            name: { $from: input.name },
            solid: { $from: input.solid },
            tool: { $from: placed.solid },
          }
---
kind: agent
name: plate-maker
description: Follows rules, not a model. Makes a plate with a hole through the solid pack.
adapter: command
command: [node, ./agent.mjs]
example: true
