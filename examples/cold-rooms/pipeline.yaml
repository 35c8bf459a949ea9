# Replace the 127.0.0.1 address and each secret with your own. See docs/pipelines/examples/cold-rooms.md.
kind: watch
name: cold-rooms
description: Cold rooms that are warming up
timezone: Europe/Berlin
sources:
  - name: sensors
    push: { verify: standard, secret: { file: ../stand-in.secret } }
    record: { object: row.room, time: row.time }
    dates: day-first
score:
  warmth:
    weight: 4
    value: "record.data.celsius <= 4 ? 0.0 : record.data.celsius >= 12 ? 1.0 : (record.data.celsius - 4) / 8.0"
  door:
    weight: 1
    value: "record.data.door_minutes >= 10 ? 1.0 : record.data.door_minutes / 10.0"
levels: { warm: 0.4, spoiling: 0.9 }
always:
  - { when: record.data.power == false, level: spoiling }
attention: { perDay: 10, quiet: "22:00-06:00" }
act:
  warm: { notify: stand-in-facilities }
  spoiling: { notify: stand-in-facilities }
---
kind: channel
name: stand-in-facilities
webhook: { url: "http://127.0.0.1:7480/hook", secret: { file: ../stand-in.secret } }
events: [playbook.paused] # besides the reports of a Watch that names it
