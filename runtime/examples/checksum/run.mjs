// Prints the checksum of the WebAssembly build: node run.mjs FILE.wasm
import { readFileSync } from "node:fs";

// It is given no imports, so a runtime that asked for a clock or for randomness would not load.
const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]));
console.log(BigInt.asUintN(64, instance.exports.checksum()).toString(16).padStart(16, "0"));
