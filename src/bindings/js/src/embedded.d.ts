/** The content of trigex.wasm. js.mk writes this module. */
declare const bytes: Uint8Array;
export default bytes;
