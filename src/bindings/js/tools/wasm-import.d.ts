// The pages are bundled with the WebAssembly inside, as its bytes.
declare module 'trigex/trigex.wasm' {
  const bytes: Uint8Array<ArrayBuffer>;
  export default bytes;
}

// The workbench's example is bundled as text.
declare module '*.xml' {
  const text: string;
  export default text;
}
declare module '*.log' {
  const text: string;
  export default text;
}

// The build writes the pages' translations from the catalogue.
declare module 'zh-CN.js' {
  const translations: Record<string, string | undefined>;
  export default translations;
}
