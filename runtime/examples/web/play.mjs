// Plays the game under Node, and fails unless it behaves: node play.mjs FILE.wasm
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";

const game = (await WebAssembly.instantiate(readFileSync(process.argv[2]))).instance.exports;

// Asking for the buffer can move the memory, so ask first.
const view = (size, start = game.buffer(size)) => new Uint8Array(game.memory.buffer, start, size);
const give = (bytes) => view(bytes.length).set(bytes);
const take = () => view(game.buffer_size()).slice();
const check = (isDone) => assert(isDone, isDone ? "" : new TextDecoder().decode(take()));

const tree = `{
  "format": 1,
  "blackboard": { "grip": { "type": "float", "default": 1 } },
  "root": { "type": "Sequence", "children": [
    { "type": "WaitForEvent", "params": { "event": "flag" } },
    { "type": "DriveTo", "params": { "mark": 20, "speed": { "$expr": "min(grip * 10, 8)" } } }
  ] }
}`;

give(new TextEncoder().encode(tree.replace("DriveTo", "Driveto")));
assert(!game.load());
assert.match(new TextDecoder().decode(take()), /:6.*did you mean 'DriveTo'\? \(letter case matters\)/);

give(new TextEncoder().encode(tree));
check(game.load());
check(game.set_grip(0.5));
assert(game.tick(1));
assert.equal(game.position(), 0);
check(game.drop_flag());
assert(game.tick(1));
assert.equal(game.position(), 5);

if (game.save) {
  check(game.save());
  const saved = take();
  game.tick(1);
  give(saved);
  check(game.restore());
  assert.equal(game.position(), 5);
}

assert.deepEqual([game.tick(1), game.tick(1), game.tick(1)], [1, 1, 0]);
assert.equal(game.position(), 20);
