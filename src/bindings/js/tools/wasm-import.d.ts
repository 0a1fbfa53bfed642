// The pages are bundled with the WebAssembly inside, as its bytes.
declare module 'trigex/trigex.wasm' {
  const bytes: Uint8Array<ArrayBuffer>;
  export default bytes;
}
